# @title Set up: run this cell first. It unpacks the checks and pictures, and installs what is missing.
def gdlab_set_up(needed: list[str], files: list[str], packed: str) -> None:
    import base64
    import hashlib
    import importlib
    import importlib.metadata
    import io
    import subprocess
    import sys
    import sysconfig
    import zipfile
    from pathlib import Path

    # Unpack the kit, and put the data files beside the notebook.
    home = Path.home() / ".cache" / "gdkit"
    kit = home / hashlib.sha256(packed.encode()).hexdigest()[:12]
    zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall(kit)
    for file in map(Path, files):
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes((kit / file).read_bytes())
        elif file.read_bytes() != (kit / file).read_bytes():
            print(f"Your {file} differs from the one that grades your work. Delete it, and run this cell again.")

    # The libraries that we install come last, so that this computer's own always win.
    libraries = home / f"libraries-{sys.version_info.major}.{sys.version_info.minor}-{sysconfig.get_platform()}"
    libraries.mkdir(exist_ok=True)
    other_paths = [entry for entry in sys.path if entry not in (str(kit), str(libraries))]
    sys.path[:] = [str(kit), *other_paths, str(libraries)]
    importlib.invalidate_caches()

    # Install each library that the grader has, and this computer lacks.
    missing = [library for library in needed if not any(importlib.metadata.distributions(name=library))]
    if missing:
        print(f"Installing {', '.join(missing)}. This is needed only once.")
        command = [sys.executable, "-m", "pip", "install", "--upgrade", "--no-user", "--target", str(libraries)]
        command += ["--quiet", "--no-compile", "--only-binary=:all:", "--retries=1", "--disable-pip-version-check"]
        command += ["--constraint", str(kit / "requirements.txt"), *missing]
        pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if pip.returncode:
            last_words = pip.stderr.strip()[-1500:]
            print(f"pip says:\n{last_words}", file=sys.stderr)
            raise SystemExit(
                f"They could not be installed. Ask your instructor, or whoever runs this hub, for: {' '.join(missing)}"
            )
        importlib.invalidate_caches()

    from gdkit.jupyter.pictures import show_pictures_anywhere

    show_pictures_anywhere()
    print("Ready.")
