// SPDX-License-Identifier: MIT
/* Radix 2, on a copy that fits the cache and that the compiler can vectorise across its lines. */
#include <math.h>

#include "fft.h"

/* One point of every line. */
struct lanes {
	double re[LANES], im[LANES];
};

void fft_prepare(struct axis *axis)
{
	int n = axis->length;

	axis->reversed[0] = 0;
	for (int i = 1; i < n; i++)
		axis->reversed[i] = axis->reversed[i / 2] / 2 + i % 2 * n / 2;
	for (int i = 0; i < n / 2; i++)
		axis->roots[i] = cexp(2 * M_PI * I * i / n);
}

static void butterfly(struct lanes *restrict a, struct lanes *restrict b, double re, double im)
{
	for (int lane = 0; lane < LANES; lane++) {
		double turned_re = re * b->re[lane] - im * b->im[lane];
		double turned_im = re * b->im[lane] + im * b->re[lane];

		b->re[lane] = a->re[lane] - turned_re;
		b->im[lane] = a->im[lane] - turned_im;
		a->re[lane] += turned_re;
		a->im[lane] += turned_im;
	}
}

void fft_lines(const struct axis *axis, int sign, const double complex *in, double complex *out)
{
	struct lanes points[LONGEST_AXIS];
	long stride = axis->lane_stride;
	int n = axis->length;

	for (int i = 0; i < n; i++) {
		const double complex *from = &in[axis->offsets[i]];
		struct lanes *to = &points[axis->reversed[i]];

		for (int lane = 0; lane < LANES; lane++) {
			to->re[lane] = creal(from[lane * stride]);
			to->im[lane] = cimag(from[lane * stride]);
		}
	}
	for (int half = 1; half < n; half *= 2) {
		for (int k = 0; k < half; k++) {
			double complex root = axis->roots[k * (n / 2 / half)];

			for (int i = k; i < n; i += 2 * half)
				butterfly(&points[i], &points[i + half], creal(root),
					  sign * cimag(root));
		}
	}
	for (int i = 0; i < n; i++) {
		double complex *to = &out[axis->offsets[i]];

		for (int lane = 0; lane < LANES; lane++)
			to[lane * stride] = CMPLX(points[i].re[lane], points[i].im[lane]);
	}
}
