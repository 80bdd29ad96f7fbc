"""The benchmarks that need no GPU and no data of their own, as one table.

python benchmarks/speed.py
"""

import default_run
import diets
import features
import interfaces
import limits
import peers
import photo_folders
import scaling

if __name__ == "__main__":
    for part in (default_run, interfaces, limits, features, scaling, photo_folders):
        part.main()
    diets.quick()
    diets.crowd()
    peers.main()
