/* The public interface of Dictate's native code. cffi reads this file too, so it holds only
 * plain declarations.
 *
 * Scores are natural logarithms, higher is better. Arrays are row-major and borrowed: the caller
 * validates them and keeps them alive. Use each handle from one thread at a time. */
#ifndef DICTATE_H
#define DICTATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { DT_OK, DT_NO_MEMORY, DT_BAD_ARGUMENT } dt_status;

/* ---- Noise removal ---- */

/* Scales energies[n_frames][n_bands] in place. state[4][n_bands] carries over between calls;
 * with `restart` it is first seeded from frame 0. */
dt_status dt_remove_noise(float *energies, size_t n_frames, int32_t n_bands, double *state,
                          bool restart);

/* ---- Gaussian scoring ---- */

enum { DT_MAX_DENSITIES = 128 };

/* Tied mixtures: the senones of a phone weight the same codebook of diagonal Gaussians, with one
 * codebook for each stream of the feature vector. */
typedef struct {
    int32_t n_codebooks, n_streams, stream_width, n_senones;
    int32_t n_densities; /* A multiple of 8, up to DT_MAX_DENSITIES. */
    /* [codebook][stream][1 + 2 * stream_width][density]: the log-density's constant term,
     * then for each dimension the coefficients of x and of x squared. */
    const float *polynomials;
    const int32_t *senone_starts; /* [codebook + 1]; a codebook's senones are consecutive. */
    /* For each codebook in turn, [stream][density][its senones]: the mixture weights, as
     * the upper halves of floats. Eight spare values follow the last. */
    const uint16_t *weights;
    float floor_nats; /* No density counts as further than this below its stream's best. */
} dt_mixtures;

/* features[n_frames][n_streams * stream_width] to scores[n_frames][n_senones], which are
 * log-likelihoods less a constant for each frame. `portable` forgoes wide vector instructions. */
dt_status dt_mixtures_score(const dt_mixtures *mixtures, const float *features, size_t n_frames,
                            float *scores, bool portable);

/* ---- Search ----
 *
 * The search finds the words and the path through their HMM states that maximise
 *
 *     acoustic_scale * (state scores + transitions) + language weights + word_bonus * words.
 *
 * Silence counts as the context before the first phone and after the last. */

enum { DT_MAX_PHONES = 64, DT_STATES = 3, DT_FILLER_LAYER = 0 };
enum { DT_INSIDE, DT_FIRST, DT_LAST, DT_ALONE }; /* A phone's position in its word. */

/* Left-to-right HMMs and their tying, which belong to the acoustic model. */
typedef struct {
    int32_t n_phones, n_senones, silence;
    const uint8_t *contexts;  /* [phone]: the phone that its neighbours take it for. */
    const uint16_t *senones;  /* [position][phone][left][right][DT_STATES] */
    const float *transitions; /* [phone][DT_STATES][stay, leave] */
    int32_t first_exit;       /* A token that leaves this state, or a later, may end the phone. */
    int32_t depends_on_right; /* If no senone does, words that begin alike share more HMMs. */
} dt_topology;

/* A lexicon tree and the weights on its words. The entries (pronunciations) are sorted by their
 * phones, so each node of the tree is a range of entries. A row is a weighted set of entries. */
typedef struct {
    const int32_t *phone_starts; /* [entry + 1], into phones */
    const uint8_t *phones;
    const int32_t *words;       /* [entry]: shared by the pronunciations of one word. */
    const int32_t *targets;     /* [entry]: the language state that follows it. */
    const int32_t *row_starts;  /* [row + 1], into the arcs */
    const int32_t *arc_entries; /* Ascending within a row. */
    const float *arc_weights;
} dt_layer;

/* One way on from a language state: any word of a row, for `weight` plus the arc's own. Where
 * several routes offer a word, the best counts. */
typedef struct {
    int32_t layer, row;
    int32_t target; /* The state that follows, or -1 for the entry's own. */
    float weight;
} dt_route;

/* A run of language states: an n-gram's histories, or the nodes of a word graph. */
typedef struct {
    int32_t n_states;
    const int32_t *route_starts; /* [state + 1], into routes */
    const dt_route *routes;
    const float *final_weights; /* [state]; -infinity where a phrase cannot end. */
} dt_states;

/* States are numbered through the runs in turn. Row 0 of layer DT_FILLER_LAYER holds silence and
 * noises, which may come in any state and leave it unchanged. */
typedef struct {
    const dt_layer *layers;
    const dt_states *runs;
    int32_t n_runs;
    const int32_t *starts; /* The states in which a phrase may begin. */
    int32_t n_starts;
} dt_language;

typedef struct {
    float acoustic_scale, word_bonus;
    float beam_nats;      /* How far below the frame's best an HMM may be. */
    float word_beam_nats; /* The same for the end of a word. */
    int32_t max_active;   /* About how many HMMs may outlive a frame. */
    int32_t max_nodes;    /* How many idle nodes of the network may be kept for reuse. */
    bool trace_states;    /* Record HMM states as well as words; there is then no lattice. */
} dt_options;

typedef struct {
    int64_t frames, active_hmms, word_ends; /* The last two are summed over the frames. */
    int64_t network_nodes;
} dt_counters;

/* A step of a path. A word (layer >= 0) comes after its HMM states (layer -1). */
typedef struct {
    int32_t frame; /* One past a word's last frame, or a state's first. */
    int32_t layer, entry;
    int32_t phone, state, senone;
} dt_step;

typedef struct {
    const dt_step *steps; /* Valid until the next call on the handle that made it. */
    size_t n_steps;
    double score;
    bool complete; /* It ends with the last frame, in a final state. */
} dt_path;

typedef struct dt_search dt_search;

/* Returns NULL if memory is short. A search is reusable, and keeps its memory between phrases. */
dt_search *dt_search_new(void);
void dt_search_free(dt_search *search); /* Accepts NULL. */

/* Begins a phrase. Borrows topology and language until the next phrase begins. */
dt_status dt_search_begin(dt_search *search, const dt_topology *topology,
                          const dt_language *language, const dt_options *options);

/* scores[n_frames][n_senones] must be finite, and are not retained. After a failure, only
 * dt_search_begin and dt_search_free may follow. */
dt_status dt_search_advance(dt_search *search, const float *scores, size_t n_frames);

/* The best path so far. With `ended`, a complete one is preferred if there is any. */
dt_status dt_search_best(dt_search *search, bool ended, dt_path *path);

dt_counters dt_search_counters(const dt_search *search);

/* ---- Lattice ---- */

/* What a trigram adds to the bigram weights of one layer, whose words are also their states.
 * The first context of each word is that word alone, to which its other contexts back off. */
typedef struct {
    int32_t layer, n_words, end_word;
    const int32_t *context_starts; /* [previous word + 1], into the contexts */
    const int32_t *context_words;  /* The word before that; ascending for each previous word. */
    const float *context_backoffs; /* Added for a word that the context does not list. */
    const int32_t *word_starts;    /* [context + 1], into words */
    const int32_t *words;          /* Ascending within a context. */
    const float *word_gains;
} dt_trigram;

typedef struct {
    int32_t layer, entry, start_frame, end_frame;
    float posterior;
} dt_hypothesis;

typedef struct dt_lattice dt_lattice;

/* Gathers the paths within beam_nats of the best, rescored with trigram unless that is NULL.
 * Posteriors are taken of scores times posterior_scale. The lattice borrows nothing. */
dt_status dt_lattice_new(const dt_search *search, const dt_trigram *trigram, float beam_nats,
                         float posterior_scale, dt_lattice **out);
void dt_lattice_free(dt_lattice *lattice); /* Accepts NULL. */

/* Every word on some path; the array lives as long as the lattice. */
const dt_hypothesis *dt_lattice_hypotheses(const dt_lattice *lattice, size_t *count);

/* Fills paths[wanted] with the best paths that differ in their words, fillers aside. */
dt_status dt_lattice_best(dt_lattice *lattice, int32_t wanted, dt_path *paths, int32_t *found);

/* ---- Lattice-free MMI ---- */

/* Each state is a phone in its context. A frame either enters a state by an arc or stays in one. */
typedef struct {
    int32_t n_states, n_senones;
    const int32_t *arc_starts; /* [state + 1], into the arcs that enter it */
    const int32_t *arc_sources;
    const float *arc_chances;
    const uint16_t *senones; /* [state][entering, staying] */
    const float *opening;    /* [state]: the chance of being there before the first frame. */
    float leak;              /* Before each frame, this much of all mass also opens anew. */
} dt_phone_graph;

/* Sums over all paths, which may end anywhere. likelihoods and posteriors are
 * [n_sequences][n_frames][n_senones], and not logarithms. In each frame, some state must be
 * possible. A posterior is the derivative of log_totals[sequence] by a log-likelihood. */
dt_status dt_phone_graph_sum(const dt_phone_graph *graph, const float *likelihoods,
                             size_t n_sequences, size_t n_frames, double *log_totals,
                             float *posteriors);

/* ---- Letter-to-sound ---- */

enum { DT_MAX_GRAPHONES = 256 };

/* An interpolated n-gram over graphones: letters paired with the phones that they stand for.
 * Letter 0 has only graphone 0, the word's boundary. The n-grams are the nodes of a trie whose
 * root, node 0, has every graphone for a child. With h' for h without its oldest graphone,
 *
 *     P(g | h) = share(h g) + backoff(h) * P(g | h'),  or just P(g | h') if h has no children.
 *
 * The empty history backs off to the uniform distribution. */
typedef struct {
    const int32_t *letter_starts; /* [letter + 1]; a letter's graphones are consecutive. */
    const int32_t *child_starts;  /* [node + 1] */
    const uint8_t *graphones;     /* [node]: its last; ascending among siblings. */
    const uint8_t *share_costs;   /* [node] */
    const uint8_t *backoff_costs; /* [node] */
    const float *probabilities;   /* [cost] */
} dt_graphones;

/* Fills paths[beam][n_letters] with graphones for the letters, best first, and scores[beam].
 * Where there are fewer paths than that, the other scores are -infinity. A path's score is its
 * log-probability plus its graphones' bonuses[n_letters][DT_MAX_GRAPHONES]. */
dt_status dt_graphones_search(const dt_graphones *model, const uint8_t *letters,
                              const float *bonuses, size_t n_letters, int32_t beam, uint8_t *paths,
                              double *scores);

/* ---- Conformer layers ----
 *
 * Parakeet's encoder layers, for x86 with AVX2 or better. Other CPUs leave them to onnxruntime. */

typedef enum { DT_KERNEL_AVX2, DT_KERNEL_AVX_VNNI, DT_KERNEL_AVX512_VNNI } dt_kernel;

bool dt_kernel_supported(dt_kernel kernel);

/* Reorders matrix[n_inputs][n_outputs] into as many bytes at `packed`, for every kernel.
 * n_inputs is a multiple of 1024, and n_outputs of 128. */
void dt_pack_matrix(const int8_t *matrix, int32_t n_inputs, int32_t n_outputs, uint8_t *packed);

typedef struct {
    const uint8_t *packed;
    const float *scales; /* [output] */
} dt_matrix;

typedef struct {
    const float *gain, *bias;
} dt_norm;

typedef struct {
    dt_norm norm;
    dt_matrix up, down;
} dt_feed_forward;

enum { DT_CONFORMER_MAX_FRAMES = 576 };

/* 1024 channels in 8 heads of 128. */
typedef struct {
    dt_feed_forward first, second;
    dt_norm attention_norm, convolution_norm, final_norm;
    dt_matrix attention_in, attention_out, convolution_in, convolution_out;
    const float *content_bias, *position_bias; /* [channel] */
    /* [head][row / 16][channel / 2][row % 16][channel % 2], in units of position_scale, and no
     * longer than 32767 in any head and row. Row r of 2 * DT_CONFORMER_MAX_FRAMES is for a query
     * DT_CONFORMER_MAX_FRAMES - 1 - r frames after its key. */
    const int16_t *positions;
    float position_scale;
    const float *filters, *filter_bias; /* [9 taps][channel] and [channel] */
} dt_conformer_layer;

/* One pass of frames[n_frames][1024], in place, through some layers. Unlike other handles, it
 * is made to be shared: the result is the same however many workers take part. */
typedef struct dt_conformer_pass dt_conformer_pass;

dt_status dt_conformer_new(const dt_conformer_layer *layers, int32_t n_layers, float *frames,
                           int32_t n_frames, dt_kernel kernel, int32_t n_workers,
                           dt_conformer_pass **out);
void dt_conformer_free(dt_conformer_pass *pass); /* Once every worker has left. Accepts NULL. */

/* Each thread gives its own number, below n_workers. True: the pass is complete, or this worker
 * is dismissed. False: another worker is holding it up, so sleep a moment and call again. */
bool dt_conformer_work(dt_conformer_pass *pass, int32_t worker);

/* Workers from this number up leave after their current task. 0 abandons the pass. */
void dt_conformer_dismiss(dt_conformer_pass *pass, int32_t first_worker);

#endif
