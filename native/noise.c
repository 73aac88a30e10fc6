/* Spectral noise removal, as CMU's model was trained with: each band is scaled by the share of
 * its power that stands above a slowly rising noise floor. */
#include "dictate.h"

enum { MAX_BANDS = 256, SMOOTHING_REACH = 4 };
static const double MAX_GAIN = 20;

static double at_least(double value, double floor) { return value > floor ? value : floor; }

/* Follows a fall at once and a rise slowly. */
static double lower_envelope(double envelope, double value) {
    return value >= envelope ? 0.995 * envelope + 0.005 * value : (envelope + value) / 2;
}

dt_status dt_remove_noise(float *energies, size_t n_frames, int32_t n_bands, double *state,
                          bool restart) {
    if (n_bands < 1 || n_bands > MAX_BANDS) return DT_BAD_ARGUMENT;
    double *power = state, *noise = power + n_bands, *floor = noise + n_bands;
    double *peak = floor + n_bands;
    for (int band = 0; restart && n_frames > 0 && band < n_bands; band++) {
        power[band] = energies[band];
        noise[band] = floor[band] = energies[band] / MAX_GAIN;
        peak[band] = 0;
    }
    for (; n_frames > 0; n_frames--, energies += n_bands) {
        double gains_before[MAX_BANDS + 1] = {0};
        for (int band = 0; band < n_bands; band++) {
            power[band] = 0.7 * power[band] + 0.3 * energies[band];
            noise[band] = lower_envelope(noise[band], power[band]);
            double signal = at_least(power[band] - noise[band], 1);
            floor[band] = lower_envelope(floor[band], signal);

            peak[band] *= 0.85; /* A recent peak masks what follows it. */
            double masked = signal < 0.85 * peak[band] ? 0.2 * peak[band] : signal;
            peak[band] = at_least(peak[band], signal);

            double kept = at_least(masked, floor[band]);
            double gain = kept < MAX_GAIN * power[band] ? kept / power[band] : MAX_GAIN;
            gains_before[band + 1] = gains_before[band] + at_least(gain, 1 / MAX_GAIN);
        }
        for (int band = 0; band < n_bands; band++) {
            int low = band > SMOOTHING_REACH ? band - SMOOTHING_REACH : 0;
            int high = band + SMOOTHING_REACH < n_bands ? band + SMOOTHING_REACH + 1 : n_bands;
            energies[band] *= (float)((gains_before[high] - gains_before[low]) / (high - low));
        }
    }
    return DT_OK;
}
