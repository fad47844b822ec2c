# @title Set up: run this cell first. It unpacks the checks and pictures, and installs what is missing.
def gdlab_set_up(packed: str) -> None:
    import base64
    import hashlib
    import importlib
    import importlib.util
    import io
    import subprocess
    import sys
    import sysconfig
    import zipfile
    from pathlib import Path

    home = Path.home() / ".cache" / "gdkit"
    kit = home / hashlib.sha256(packed.encode()).hexdigest()[:12]
    libraries = home / f"libraries-{sys.version_info.major}.{sys.version_info.minor}-{sysconfig.get_platform()}"
    zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall(kit)
    libraries.mkdir(exist_ok=True)
    # Ours come last, so that this computer's own libraries always win.
    sys.path[:] = [str(kit), *(entry for entry in sys.path if entry not in (str(kit), str(libraries))), str(libraries)]
    importlib.invalidate_caches()

    modules = dict(
        numpy="numpy", pandas="pandas", plotly="plotly", hypothesis="hypothesis", pillow="PIL", nbformat="nbformat"
    )
    if missing := [name for name, module in modules.items() if not importlib.util.find_spec(module)]:
        print(f"Installing {', '.join(missing)}. This is needed only once.")
        options = [
            "--quiet",
            "--no-compile",
            "--only-binary=:all:",
            "--retries=1",
            "--constraint",
            kit / "requirements.txt",
        ]
        try:
            command = [sys.executable, "-m", "pip", "install", "--upgrade", "--target", libraries, *options, *missing]
            subprocess.run(list(map(str, command)), capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            raise SystemExit(
                f"They could not be installed. Ask your instructor, or whoever runs this hub, for: {' '.join(missing)}"
            ) from None
        importlib.invalidate_caches()

    import plotly.io
    from IPython.core.getipython import get_ipython

    if "google.colab" in str(get_ipython()):
        plotly.io.renderers.default = "colab"
    elif Path(plotly.__file__).is_relative_to(libraries):  # so Jupyter lacks Plotly's extension
        plotly.io.renderers.default = "notebook"
    print("Ready.")
