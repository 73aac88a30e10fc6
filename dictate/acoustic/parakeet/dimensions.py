"""The sizes of Parakeet's parts. The checkpoint is pinned, so they are constants."""

from itertools import pairwise

MEL_BANDS = 128
SUBSAMPLING = 8  # Mel frames for each encoder frame.
ENCODER_FRAME_S = 0.08
LAYERS = 24
WIDTH = 1024
HEADS = 8
HEAD_WIDTH = WIDTH // HEADS
CONVOLUTION_TAPS = 9
TRANSDUCER_WIDTH = 640
DURATIONS = 5  # The transducer moves on by 0 to 4 frames.

TAP_LAYERS = (4, 8, 12)  # Counted from 1: the layers whose outputs feed the triphone head.
# Where this layer takes a window for something other than an utterance, the layers above it erase
# the speech. That befalls a quarter of short windows cut in mid-sentence, in float as in int8.
# Without the layer none is erased, but there are about 5% more errors.
GATE_LAYER = 19
# The runs of layers, counted from 0, that are computed in one go.
STAGES = [range(*ends) for ends in pairwise((0, *TAP_LAYERS, GATE_LAYER - 1, GATE_LAYER, LAYERS))]
MAX_FRAMES = 576  # The reach of the precomputed position projections.
MAX_WINDOW_S = 46.0


def stage_name(layers: range) -> str:
    return f"layers-{layers.start + 1}-{layers.stop}"
