/* Which requests of the second pass a sampled run times. */
#ifndef SAMPLING_H
#define SAMPLING_H

#include "load.h"

#define PUBLISHED_SAMPLE 1024
#define RANDOM_SAMPLE 512
#define MOST_WINDOWS 8

struct window {
	long position; /* Of its first request. */
	long untimed, timed; /* The untimed come first, and train the branch predictors. */
};

/* In the published order, a request's cost falls as the pass goes on and chains get shorter. */
static inline long window_count(const struct load *load)
{
	return load->pattern == PUBLISHED && pass_length(load) > PUBLISHED_SAMPLE ? MOST_WINDOWS : 1;
}

/* The pass is cut into equal parts, and each has a window in its middle. */
static inline struct window window_at(const struct load *load, long number)
{
	const long pass = pass_length(load), count = window_count(load);
	const long sample = load->pattern == PUBLISHED ? PUBLISHED_SAMPLE : RANDOM_SAMPLE;
	const long timed = (pass < sample ? pass : sample) / count;
	const long untimed = count == 1 ? 64 : 16;
	const long middle = pass + (2 * number + 1) * pass / (2 * count);

	return (struct window){ middle - timed / 2 - untimed, untimed, timed };
}

#endif
