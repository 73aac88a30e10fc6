"""NVIDIA's Parakeet TDT 0.6B v3: its conversion to int8, its encoder and its transducer."""
