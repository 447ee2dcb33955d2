"""Puts one model into an empty folder, from the Hugging Face hub or from the operator's own copy."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download

from convert import SOURCE_FILES, convert


def fetch_whisper(name: str, target: Path, models: Path | None) -> None:
    if models:
        convert(models / name, target)
        return
    with tempfile.TemporaryDirectory(dir=target) as download:
        for file in SOURCE_FILES:
            hf_hub_download(f"openai/{name}", file, local_dir=download)
        convert(Path(download), target)


def fetch_voice(name: str, target: Path, models: Path | None) -> None:
    locale, speaker, quality = name.split("-")
    folder = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}"
    for suffix in (".onnx.json", ".onnx"):
        file, kept = name + suffix, target / f"voice{suffix}"
        if models:
            shutil.copyfile(models / file, kept)
            continue
        with tempfile.TemporaryDirectory(dir=target) as download:
            Path(hf_hub_download("rhasspy/piper-voices", f"{folder}/{file}", local_dir=download)).rename(kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("target", type=Path)
    parser.add_argument("--models", type=Path)
    args = parser.parse_args()
    fetch = fetch_whisper if args.name.startswith("whisper") else fetch_voice
    try:
        fetch(args.name, args.target, args.models)
    except Exception as error:  # The operator needs the cause, not the hub client's traceback.
        sys.exit(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
