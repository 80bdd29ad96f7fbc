"""The names by which a face is described. Every feature is a z-score in the population."""

from typing import Literal, get_args

Sex = Literal["female", "male"]
Ancestry = Literal["african", "asian", "european"]
HairStyle = Literal["bald", "cropped", "short", "fringe", "bob", "long", "tied", "curly"]
Beard = Literal["none", "stubble", "moustache", "goatee", "full"]

SEXES: tuple[Sex, ...] = get_args(Sex)
ANCESTRIES: tuple[Ancestry, ...] = get_args(Ancestry)

SHAPE_FEATURES = (
    *("face_proportion", "face_fullness", "face_outline", "face_taper", "asymmetry"),
    *("forehead_height", "forehead_slope", "temple_width", "cheekbones", "cheek_fullness"),
    *("jaw_width", "chin_width", "chin_height", "chin_prominence", "ear_size", "ear_angle"),
    *("eye_shape", "eye_size", "eye_distance", "eye_height", "eye_slant", "eye_fold", "eye_bags"),
    *("eyebrow_height", "eyebrow_angle", "brow_ridge"),
    *("nose_size", "nose_width", "nose_length", "nose_depth", "nose_curve", "nose_tip"),
    *("nose_bridge", "lip_thickness", "lip_balance", "lip_bow", "mouth_size", "mouth_height"),
    *("mouth_depth", "mouth_corners", "smile_lines"),
)
SURFACE_FEATURES = (
    *("skin_colour", "skin_redness", "freckles", "eye_shadow", "lip_colour", "eye_colour"),
    *("eyebrow_thickness", "eyebrow_arch", "eyebrow_gap"),
    *("hair_colour", "hair_redness", "hair_curl", "hair_volume", "hairline", "greying"),
)
FEATURES = SHAPE_FEATURES + SURFACE_FEATURES
# As Abudarham and Yovel (2016) found them in people's judgements of identity.
FEATURE_SETS = {
    "critical": ("lip_thickness", "hair_colour", "eye_colour", "eye_shape", "eyebrow_thickness"),
    "non_critical": ("mouth_size", "eye_distance", "face_proportion", "skin_colour", "nose_size"),
}

EXPRESSIONS = ("smile", "grin", "mouth_open", "pucker", "brows_up", "frown", "blink")
