"""Multiplies real weights on the node in each format, and compares the results with NumPy's.

The product is the first layer's query weights of all-MiniLM-L6-v2 (384 x 384) times 128 rows of its
word embeddings. minilm.sh installs what this needs and runs it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download  # type: ignore[import-not-found, unused-ignore]
from numpy.typing import NDArray
from safetensors import safe_open  # type: ignore[import-not-found, unused-ignore]

Array = NDArray[np.float64]

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WEIGHTS = "encoder.layer.0.attention.self.query.weight"
EMBEDDINGS = "embeddings.word_embeddings.weight"
WORDS = slice(2000, 2128)  # Common English words; the table opens with unused tokens.
FRACTION_BITS = {"bf16": 7, "cf8_143": 3, "cf8_152": 2}


def load_operands(model_file: Path | None) -> tuple[Array, Array]:
    path = model_file or hf_hub_download(MODEL, "model.safetensors")
    with safe_open(path, framework="numpy") as model:
        weights, words = model.get_tensor(WEIGHTS), model.get_slice(EMBEDDINGS)[WORDS]
    return weights.astype(np.float64), words.astype(np.float64)


def magnitudes(format_name: str, bias: int) -> Array:
    """The value of each finite, non-negative code, as the MXU takes it."""
    is_bf16 = format_name == "bf16"
    steps = 2 ** FRACTION_BITS[format_name]
    exponent, fraction = np.divmod(np.arange(0x7F80 if is_bf16 else 0x80), steps)
    significand = np.where(exponent > 0, 1 + fraction / steps, 0 if is_bf16 else fraction / steps)
    return np.asarray(np.ldexp(significand, exponent - bias), np.float64)


def round_to(values: Array, table: Array) -> Array:
    """Each value's nearest neighbour in the table, with ties to the even code."""
    size = np.abs(values)
    high = np.clip(np.searchsorted(table, size), 1, len(table) - 1)
    middle = (table[high - 1] + table[high]) / 2
    up = (size > middle) | ((size == middle) & (high % 2 == 0))
    return np.asarray(np.copysign(table[np.where(up, high, high - 1)], values), np.float64)


def sequential_fp32(a: Array, b: Array) -> Array:
    total = np.zeros((a.shape[0], b.shape[1]), np.float32)
    for column, row in zip(a.T, b, strict=True):
        total += np.outer(column, row).astype(np.float32)
    return total.astype(np.float64)


def relative_error(actual: Array, expected: Array) -> float:
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected))


def run_matmul(command: list[str], a: Array, b: Array) -> tuple[Array, dict[str, int]]:
    """A times the transpose of B from d1sim, and the statistics of the run."""
    with tempfile.TemporaryDirectory() as name:
        a_file, b_file, c_file, stats = (Path(name, f) for f in ("a.npy", "b.npy", "c.npy", "s"))
        np.save(a_file, a)
        np.save(b_file, b)
        files = [a_file, b_file, "-o", c_file, "--stats", stats]
        status = subprocess.call([*command, *map(str, files), "--transpose-b"])
        if status != 0:
            sys.exit(status)
        return np.load(c_file).astype(np.float64), json.loads(stats.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--d1sim", default=Path(__file__).parents[2] / "build/bin/d1sim", type=Path)
    parser.add_argument("--engine", default="lockstep", choices=["lockstep", "rtl", "ref"])
    parser.add_argument("--model", type=Path, help="a model.safetensors to use without downloading")
    args = parser.parse_args()
    if not args.d1sim.is_file():
        parser.error(f"{args.d1sim} does not exist; run make, or give --d1sim")
    if args.model and not args.model.is_file():
        parser.error(f"{args.model} is not a file")

    weights, words = load_operands(args.model)
    table = ["format   kernel cycles  total error  sum error  sequential FP32's"]
    accurate = True
    for name in FRACTION_BITS:
        command = [str(args.d1sim.resolve()), "matmul", "--format", name, "--engine", args.engine]
        product, stats = run_matmul(command, weights, words)
        a = round_to(weights, magnitudes(name, stats.get("bias_a", 127)))
        b = round_to(words, magnitudes(name, stats.get("bias_b", 127))).T
        total_error = relative_error(product, weights @ words.T)
        sum_error = relative_error(product, a @ b)
        sequential_error = relative_error(sequential_fp32(a, b), a @ b)
        accurate &= sum_error <= 1.5 * sequential_error
        table.append(
            f"{name:<8} {stats['kernel_cycles']:>13} {total_error:>12.2e} {sum_error:>10.2e}"
            f" {sequential_error:>18.2e}"
        )
    print(*table, sep="\n")
    print("Relative RMS errors against NumPy's float64 product: of the original values (total),")
    print("and of the values rounded to the format (the last two).")
    if not accurate:
        sys.exit("The node's sums are more than 1.5 times as far off as sequential FP32's.")


if __name__ == "__main__":
    main()
