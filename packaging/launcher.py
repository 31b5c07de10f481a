"""Where the bundle starts. `main` turns a worker's launch aside before anything else runs."""

from fabricdesigner.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
