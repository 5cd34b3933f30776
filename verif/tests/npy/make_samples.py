"""Rewrites samples/, the files that npy_test reads, with the installed NumPy and ml_dtypes."""

from pathlib import Path

import ml_dtypes
import numpy as np

SAMPLES = Path(__file__).parent / "samples"
NUMERIC = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64"


def main() -> None:
    SAMPLES.mkdir(exist_ok=True)
    # Element n of each array, in C order, is n, or n - 12 where the type has a sign.
    ramp = np.arange(24).reshape(2, 3, 4)
    for name in NUMERIC.split():
        array = (ramp if name.startswith("u") else ramp - 12).astype(name)
        np.save(SAMPLES / name, array)
    for name in ("int16", "uint64", "float16", "bfloat16", "float32", "float64"):
        array = np.load(SAMPLES / f"{name}.npy").view(name)
        swapped = array.view(f"u{array.itemsize}").byteswap().view(array.dtype.newbyteorder(">"))
        np.save(SAMPLES / f"{name}_big_fortran", np.asfortranarray(swapped))
    np.save(SAMPLES / "bool", ramp % 3 == 0)
    # Loading a bfloat16 file and saving it again changes its descr.
    np.save(SAMPLES / "bfloat16_resaved", np.load(SAMPLES / "bfloat16.npy"))
    for major in (2, 3):
        with (SAMPLES / f"float32_version{major}.npy").open("wb") as file:
            np.lib.format.write_array(file, (ramp - 12).astype("float32"), version=(major, 0))
    np.save(SAMPLES / "scalar", np.float64(2.5))
    np.save(SAMPLES / "vector", np.array([2**-24, 65504, -np.inf, np.nan, -0.0], "float16"))
    np.save(SAMPLES / "empty", np.zeros((3, 0, 2), "float32"))

    np.save(SAMPLES / "complex", np.zeros(2, "complex64"))
    np.save(SAMPLES / "object", np.array([None, 1]))
    np.save(SAMPLES / "structured", np.zeros(2, [("x", "f4"), ("y", "i2")]))
    np.save(SAMPLES / "string", np.array(["a"]))
    np.save(SAMPLES / "datetime", np.zeros(1, "datetime64[s]"))
    np.save(SAMPLES / "longdouble", np.zeros(1, np.longdouble))
    np.save(SAMPLES / "float8_e4m3fn", np.zeros(2, ml_dtypes.float8_e4m3fn))
    np.save(SAMPLES / "float8_e5m2", np.zeros(2, ml_dtypes.float8_e5m2))
    np.savez(SAMPLES / "archive", a=np.zeros(1))


if __name__ == "__main__":
    main()
