"""The encoder's arithmetic, and the most int8 arithmetic that one core can do."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from dictate.acoustic.parakeet.dimensions import ENCODER_FRAME_S, LAYERS, WIDTH
from dictate.acoustic.parakeet.native_conformer import Kernel, supported_kernels

# In squares of WIDTH: two feed-forward modules of 8, attention's 4 and the convolution's 3.
_WEIGHTS_PER_LAYER = (2 * 8 + 4 + 3) * WIDTH**2
_SUBSAMPLING_WEIGHTS = 4 * WIDTH**2

# For each second of audio. Attention's scores and the convolutions are not int8, nor counted.
ENCODER_MULTIPLY_ADDS = (LAYERS * _WEIGHTS_PER_LAYER + _SUBSAMPLING_WEIGHTS) / ENCODER_FRAME_S

# The CPU's widest byte multiplication, its registers, and the products that it makes.
_INSTRUCTIONS = {
    Kernel.AVX2: ("vpmaddubsw", "ymm", 32),
    Kernel.AVX_VNNI: ("%{vex%} vpdpbusd", "ymm", 32),
    Kernel.AVX512_VNNI: ("vpdpbusd", "zmm", 64),
}
_CHAINS = 14
_ROUNDS = 20_000_000
_PROGRAM = """
#include <stdio.h>
#include <time.h>
int main(void) {
    for (int trial = 0; trial < 5; trial++) {
        clock_t start = clock();
        for (long round = 0; round < ROUNDS; round++) __asm__ volatile(BODY :::);
        printf("%f\\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    }
}
"""


def peak_multiply_adds() -> float | None:
    """For each second of one core, with no loads and, without VNNI, no additions either.

    None on a CPU other than x86 with AVX2. AMX is left out. Needs a C compiler.
    """
    if not (kernels := supported_kernels()):
        return None
    mnemonic, register, products = _INSTRUCTIONS[kernels[-1]]
    body = "".join(
        f"{mnemonic} %%{register}14, %%{register}15, %%{register}{chain};"
        for chain in range(_CHAINS)
    )
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "peak"
        compiler = shlex.split(os.environ.get("CC", "cc"))
        flags = ["-O2", f"-DROUNDS={_ROUNDS}", f'-DBODY="{body}"', "-x", "c", "-", "-o"]
        subprocess.run([*compiler, *flags, program], input=_PROGRAM, text=True, check=True)
        fastest_s = min(map(float, subprocess.check_output([program], text=True).split()))
    return _ROUNDS * _CHAINS * products / fastest_s
