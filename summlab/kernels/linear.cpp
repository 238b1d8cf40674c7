// A linear layer for x86 processors with AVX2 or more. A search's step has few rows, so reading the weights is
// most of its work. They are laid out once, in the order in which they are read and in the narrowest type that
// will do. A row's result does not depend on the other rows.
#if defined(__AVX2__) && defined(__F16C__)
#include <immintrin.h>

#include <cmath>
#include <memory>
#include <vector>

#include "lanes.h"

namespace {

// The first three say only how the weights are stored: the arithmetic is float32. The last two round the input
// too, and multiply a 32-bit cell of two or four numbers at a time. `linear.py` has the same order.
enum Kind { kFloat32, kStoredFloat16, kStoredBFloat16, kBFloat16, kInt8 };

typedef int32_t Integers __attribute__((vector_size(4 * kLanes)));
constexpr int kVectors = 2, kPanel = kVectors * kLanes;  // the outputs of one panel of weights
constexpr int kBlock = 20;                               // tiles of rows that stay in the cache together
constexpr int kAhead = 2048;                             // bytes of weights that are fetched early

#if defined(__AVX512VNNI__)
#define BYTE_PRODUCT "vpdpbusd %2, %1, %0"
#elif defined(__AVXVNNI__) && !defined(__AVX512F__)
#define BYTE_PRODUCT "%{vex%} vpdpbusd %2, %1, %0"
#endif

// These are not intrinsics, whose casts make GCC 12 keep the sums in memory.
#ifdef BYTE_PRODUCT
constexpr int kLargestWeight = 127;
INLINE inline void add_bytes(Floats& sums, Floats x, Floats w) { asm(BYTE_PRODUCT : "+v"(sums) : "v"(x), "v"(w)); }
#else
constexpr int kLargestWeight = 63;  // two products are first summed in 16 bits, which must not overflow
INLINE inline void add_bytes(Floats& sums, Floats x, Floats w) {
    Floats pairs;
    asm("vpmaddubsw %3, %2, %1; vpmaddwd %4, %1, %1; vpaddd %1, %0, %0"
        : "+v"(sums), "=&v"(pairs)
        : "v"(x), "v"(w), "v"(Integers{} + 0x10001));
}
#endif

// Processors with AMX do this instruction slowly, and oneDNN's product is far faster on them.
#if defined(__AVX512BF16__) && !defined(__AMX_BF16__)
constexpr bool kHasBFloat16 = true;
INLINE inline void add_halves(Floats& sums, Floats x, Floats w) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(x), "v"(w));
}
#else
constexpr bool kHasBFloat16 = false;
inline void add_halves(Floats&, Floats, Floats) { __builtin_trap(); }
#endif

constexpr int rows_of(Kind kind) { return kLanes == 16 ? 12 : kind == kInt8 ? 4 : 6; }  // they fill the registers
constexpr int numbers_in_cell(Kind kind) { return kind == kInt8 ? 4 : kind == kBFloat16 ? 2 : 1; }
constexpr int vector_bytes(Kind kind) { return kLanes * (kind == kStoredFloat16 || kind == kStoredBFloat16 ? 2 : 4); }

template <Kind kind>
INLINE inline Floats weights_at(const char* from) {
#ifdef __AVX512F__
    if (kind == kStoredFloat16) return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i*)from));
    if (kind == kStoredBFloat16) return (Floats)((Bits)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i*)from)) << 16);
#else
    if (kind == kStoredFloat16) return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i*)from));
    if (kind == kStoredBFloat16) return (Floats)((Bits)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i*)from)) << 16);
#endif
    return load((const float*)from, kLanes);
}

// In int8, an input is `unit` times (its byte less `zero`).
struct Scale {
    float unit, zero;
};

// Writes a row's cells.
template <Kind kind>
Scale encode(int64_t depth, const float* x, uint32_t* cells) {
    cells[(depth - 1) / numbers_in_cell(kind)] = 0;
    if constexpr (kind == kInt8) {
        Floats lows = {}, highs = {}, broken = {};
        along(depth, [&](int64_t i, int n) INLINE {
            const Floats each = load(x + i, n);
            lows = at_most(lows, each), highs = at_least(highs, each), broken += 0 * each;
        });
        float low = 0, high = 0;
        for (int lane = 0; lane < kLanes; ++lane) low = std::min(low, lows[lane]), high = std::max(high, highs[lane]);
        const float unit = std::max(high - low, 1e-20f) / 255, inverse = 1 / unit, zero = std::nearbyint(-low * inverse);
        uint8_t* __restrict bytes = (uint8_t*)cells;
        for (int64_t i = 0; i < depth; ++i) bytes[i] = std::min(int(x[i] * inverse + zero + 0.5f), 255);
        return {unit + sum(broken), zero};  // a NaN in the input shows in the output
    } else if constexpr (kind == kBFloat16) {
        along(depth, [&](int64_t i, int n) INLINE { store((BFloat16*)cells + i, n, load(x + i, n)); });
    } else {
        std::memcpy(cells, x, sizeof(float) * depth);
    }
    return {1, 0};
}

// `rows` by `width` outputs, from one tile of inputs (cells, rows_of) and one panel of weights (cells, kPanel).
template <Kind kind, int rows>
void tile(int64_t left, int64_t cells, const float* x, const Scale* scales, const char* weights, const float* terms,
          int64_t width, int64_t outputs, float* out) {
    if constexpr (rows > 1)
        if (left < rows) return tile<kind, rows - 1>(left, cells, x, scales, weights, terms, width, outputs, out);
    Floats sums[rows][kVectors];
#pragma GCC unroll 24
    for (int at = 0; at < rows * kVectors; ++at) sums[at / kVectors][at % kVectors] = Floats{};
    for (int64_t cell = 0; cell < cells; ++cell, x += rows_of(kind), weights += kVectors * vector_bytes(kind)) {
        Floats w[kVectors];
        for (int line = 0; line < kVectors * vector_bytes(kind); line += 64) __builtin_prefetch(weights + kAhead + line);
        for (int v = 0; v < kVectors; ++v) w[v] = weights_at<kind>(weights + v * vector_bytes(kind));
#pragma GCC unroll 12
        for (int r = 0; r < rows; ++r) {
            uint32_t bits;
            std::memcpy(&bits, x + r, sizeof bits);
            const Floats input = (Floats)(Bits{} + bits);
            for (int v = 0; v < kVectors; ++v) {
                if constexpr (kind == kInt8) add_bytes(sums[r][v], input, w[v]);
                else if constexpr (kind == kBFloat16) add_halves(sums[r][v], input, w[v]);
                else sums[r][v] += input * w[v];
            }
        }
    }
    float results[rows][kPanel];
#pragma GCC unroll 24
    for (int at = 0; at < rows * kVectors; ++at) {
        const int r = at / kVectors, first = at % kVectors * kLanes;
        Floats result = sums[r][at % kVectors];
        if constexpr (kind == kInt8) {
            const Floats units = load(terms + kPanel + first, kLanes), totals = load(terms + 2 * kPanel + first, kLanes);
            result = (__builtin_convertvector((Integers)result, Floats) - scales[r].zero * totals) * (scales[r].unit * units);
        }
        store(results[r] + first, kLanes, result + load(terms + first, kLanes));
    }
    for (int r = 0; r < rows; ++r) {
        if (width == kPanel) std::memcpy(out + r * outputs, results[r], sizeof results[r]);
        else std::memcpy(out + r * outputs, results[r], sizeof(float) * width);
    }
}

template <Kind kind>
void product(int64_t threads, int64_t rows, int64_t outputs, int64_t depth, const float* x, const char* weights,
             const float* terms, float* out) {
    constexpr int kRows = rows_of(kind);
    const int64_t cells = (depth - 1) / numbers_in_cell(kind) + 1, panels = (outputs + kPanel - 1) / kPanel;
    const int64_t tiles = (rows + kRows - 1) / kRows;
    const std::unique_ptr<float[]> tiled(new float[std::min<int64_t>(tiles, kBlock) * cells * kRows]);
    Scale scales[kBlock * kRows];
#pragma omp parallel num_threads(threads)
    for (int64_t first = 0; first < rows; first += kBlock * kRows) {
        const int64_t count = std::min<int64_t>(rows - first, kBlock * kRows);
        std::vector<uint32_t> own(cells);
#pragma omp for
        for (int64_t top = 0; top < count; top += kRows) {
            for (int64_t row = top; row < std::min(top + kRows, count); ++row) {
                scales[row] = encode<kind>(depth, x + (first + row) * depth, own.data());
                float* to = &tiled[top * cells + row - top];
                for (int64_t cell = 0; cell < cells; ++cell) std::memcpy(to + cell * kRows, &own[cell], sizeof(float));
            }
        }
#pragma omp for
        for (int64_t panel = 0; panel < panels; ++panel) {
            const int64_t column = panel * kPanel;
            for (int64_t top = 0; top < count; top += kRows)
                tile<kind, kRows>(count - top, cells, &tiled[top * cells], scales + top,
                                  weights + panel * cells * kVectors * vector_bytes(kind), terms + 3 * column,
                                  std::min<int64_t>(kPanel, outputs - column), outputs,
                                  out + (first + top) * outputs + column);
        }
    }
}

}  // namespace

extern "C" int panel_outputs() { return kPanel; }
extern "C" int largest_int8_weight() { return kLargestWeight; }
extern "C" int multiplies_bfloat16() { return kHasBFloat16; }

// out (rows, outputs) = x (rows, depth) times the weights (panels, cells, kPanel). `terms` (panels, 3, kPanel) has
// each output's bias, and for int8 the unit of its weights and their sum.
extern "C" void linear(int64_t threads, int64_t kind, int64_t rows, int64_t outputs, int64_t depth, const float* x,
                       const char* weights, const float* terms, float* out) {
    constexpr decltype(&product<kInt8>) products[] = {product<kFloat32>, product<kStoredFloat16>,
                                                      product<kStoredBFloat16>, product<kBFloat16>, product<kInt8>};
    products[kind](threads, rows, outputs, depth, x, weights, terms, out);
}
#else
extern "C" int panel_outputs() { return 0; }  // there is no kernel for this processor
#endif
