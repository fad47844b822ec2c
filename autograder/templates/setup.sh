#!/usr/bin/env bash
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
umask 022

apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3 python3-venv

# Students may have a newer Python than the image, so conda-forge's goes beside the one that Gradescope needs.
python3 -m venv /opt/installer
/opt/installer/bin/pip install --no-cache-dir py-rattler==0.30.0
/opt/installer/bin/python - <<'PYTHON'
import asyncio
import os

import rattler


async def install():
    packages = await rattler.solve(
        ["conda-forge"],
        ["python 3.14.* *_cp314", "pip"],
        gateway=rattler.Gateway(cache_dir="/opt/installer/cache"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, "/opt/gdlab", cache_dir="/opt/installer/cache", show_progress=False)


asyncio.run(install())
os._exit(0)  # its threads can crash an interpreter that is shutting down
PYTHON
rm -rf /opt/installer
/opt/gdlab/bin/python -m pip install --no-cache-dir --no-deps -r /autograder/source/requirements.txt
