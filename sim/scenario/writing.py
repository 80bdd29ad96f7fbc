"""Write a study as a scenario file."""

import json
from pathlib import Path

import yaml
from yamlcore import CoreDumper

from sim.scenario.expansion import Study
from sim.settings.units import Written


class Dumper(CoreDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_written(self, number: Written) -> yaml.Node:
        tag = self.resolve(yaml.ScalarNode, number.text, (True, False))
        return self.represent_scalar(tag, number.text)


Dumper.add_representer(Written, Dumper.represent_written)
Dumper.add_multi_representer(Path, lambda dumper, path: dumper.represent_data(str(path)))


def as_yaml(study: Study, repeats: int) -> str:
    settings = json.loads(json.dumps(study.resolved(), default=str)) | {"repeats": repeats}
    return yaml.dump(
        settings | study.written,  # as it was typed, which JSON would not keep
        Dumper=Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
    )
