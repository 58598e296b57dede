"""Where the benchmark's two environments live."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
MAIN = ROOT / ".bench" / "main" / "bin"
D20 = ROOT / ".bench" / "d20" / "bin"
