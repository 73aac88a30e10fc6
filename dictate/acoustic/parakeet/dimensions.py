"""The sizes of Parakeet's parts. The checkpoint is pinned, so they are constants."""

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
MAX_FRAMES = 576  # The reach of the precomputed position projections.
MAX_WINDOW_S = 46.0
