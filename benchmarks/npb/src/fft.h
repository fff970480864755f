/* SPDX-License-Identifier: MIT */
/* Fourier transforms along one axis of a grid, a few lines at a time. */
#ifndef FFT_H
#define FFT_H

#include <complex.h>

#define LANES 16
#define LONGEST_AXIS 256

struct axis {
	int length;			/* A power of two. */
	long offsets[LONGEST_AXIS];	/* Of each point of a line, from its start. */
	long lane_stride;		/* From the start of one line to that of the next. */

	/* Set by fft_prepare(). */
	int reversed[LONGEST_AXIS];
	double complex roots[LONGEST_AXIS / 2];
};

void fft_prepare(struct axis *axis);

/* Transforms LANES lines, with @sign in the exponent and no scaling. @out may be @in. */
void fft_lines(const struct axis *axis, int sign, const double complex *in, double complex *out);

#endif
