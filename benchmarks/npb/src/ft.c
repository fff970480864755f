// SPDX-License-Identifier: MIT
/*
 * FT: diffusion, by three-dimensional Fourier transforms.
 *
 * In space, a rank holds a share of z, stored as [owner of y][own z][y of that owner][x].
 * In frequency, it holds a share of y, stored as [z][own y][x].
 * One exchange between all ranks turns either into the other, with no packing.
 */
#include "fft.h"
#include "npb.h"

#define STEPS 6
#define ALPHA 1e-6
#define CHECKED_POINTS 1024
#define TOLERANCE 1e-12

enum { FORWARD = 1, BACKWARD = -1 };

static const struct problem {
	int nx, ny, nz;
	double checksums[STEPS][2];
} problems[] = {
	[CLASS_S] = { 64, 64, 64, {
		{ 5.546087004964e+02, 4.845363331978e+02 },
		{ 5.546385409189e+02, 4.865304269511e+02 },
		{ 5.546148406171e+02, 4.883910722336e+02 },
		{ 5.545423607415e+02, 4.901273169046e+02 },
		{ 5.544255039624e+02, 4.917475857993e+02 },
		{ 5.542683411902e+02, 4.932597244941e+02 },
	} },
	[CLASS_W] = { 128, 128, 32, {
		{ 5.673612178944e+02, 5.293246849175e+02 },
		{ 5.631436885271e+02, 5.282149986629e+02 },
		{ 5.594024089970e+02, 5.270996558037e+02 },
		{ 5.560698047020e+02, 5.260027904925e+02 },
		{ 5.530898991250e+02, 5.249400845633e+02 },
		{ 5.504159734538e+02, 5.239212247086e+02 },
	} },
	[CLASS_A] = { 256, 256, 128, {
		{ 5.046735008193e+02, 5.114047905510e+02 },
		{ 5.059412319734e+02, 5.098809666433e+02 },
		{ 5.069376896287e+02, 5.098144042213e+02 },
		{ 5.077892868474e+02, 5.101336130759e+02 },
		{ 5.085233095391e+02, 5.104914655194e+02 },
		{ 5.091487099959e+02, 5.107917842803e+02 },
	} },
};

struct grid {
	struct axis x, y, z;
	int own_y, own_z;	/* The sizes of the two shares. */
	long sheet, points;	/* The points in [own y][x], and all that this rank holds. */
	double complex *work, *inbox, *spectrum;
	double *damping;	/* Of each frequency, in one step. */
};

static void prepare_axes(struct grid *g)
{
	g->x.lane_stride = g->x.length;
	g->y.lane_stride = g->z.lane_stride = 1;
	for (int x = 0; x < g->x.length; x++)
		g->x.offsets[x] = x;
	for (int y = 0; y < g->y.length; y++)
		g->y.offsets[y] = y / g->own_y * g->own_z * g->sheet + y % g->own_y * g->x.length;
	for (int z = 0; z < g->z.length; z++)
		g->z.offsets[z] = z * g->sheet;
	fft_prepare(&g->x);
	fft_prepare(&g->y);
	fft_prepare(&g->z);
}

/* The index in space of the point (0, y, z), for a z that this rank holds. */
static long row_at(const struct grid *g, int y, int z)
{
	return (z - team.rank * g->own_z) * g->sheet + g->y.offsets[y];
}

static int squared_frequency(const struct axis *axis, int index)
{
	int frequency = index < axis->length / 2 ? index : index - axis->length;

	return frequency * frequency;
}

static void compute_damping(struct grid *g)
{
	OMP(parallel for)
	for (int z = 0; z < g->z.length; z++) {
		double *next = &g->damping[z * g->sheet];

		for (int y = team.rank * g->own_y; y < (team.rank + 1) * g->own_y; y++) {
			int across = squared_frequency(&g->y, y) + squared_frequency(&g->z, z);

			for (int x = 0; x < g->x.length; x++)
				*next++ = exp(-4 * M_PI * M_PI * ALPHA *
					      (across + squared_frequency(&g->x, x)));
		}
	}
}

static void generate_field(struct grid *g)
{
	OMP(parallel for)
	for (int z = team.rank * g->own_z; z < (team.rank + 1) * g->own_z; z++) {
		uint64_t state = random_after(USUAL_SEED, 2L * g->x.length * g->y.length * z);

		for (int y = 0; y < g->y.length; y++) {
			double complex *row = &g->work[row_at(g, y, z)];

			for (int x = 0; x < g->x.length; x++) {
				double re = random_next(&state);

				row[x] = CMPLX(re, random_next(&state));
			}
		}
	}
}

static void transform_x_and_y(const struct grid *g, int sign, double complex *field)
{
	OMP(parallel for)
	for (long start = 0; start < g->points; start += LANES * g->x.length)
		fft_lines(&g->x, sign, &field[start], &field[start]);
	OMP(parallel for)
	for (int z = 0; z < g->own_z; z++)
		for (long start = z * g->sheet; start < z * g->sheet + g->x.length; start += LANES)
			fft_lines(&g->y, sign, &field[start], &field[start]);
}

static void transform_z(const struct grid *g, int sign, const double complex *in,
			double complex *out)
{
	OMP(parallel for)
	for (long start = 0; start < g->sheet; start += LANES)
		fft_lines(&g->z, sign, &in[start], &out[start]);
}

/* Returns the work array in the other layout. */
static double complex *transpose(const struct grid *g)
{
	int counts[team.ranks];

	for (int rank = 0; rank < team.ranks; rank++)
		counts[rank] = g->points / team.ranks;
	return team_exchange(g->work, counts, g->inbox, counts, sizeof(*g->work));
}

static void compute_spectrum(struct grid *g)
{
	prepare_axes(g);
	compute_damping(g);
	generate_field(g);
	transform_x_and_y(g, FORWARD, g->work);
	transform_z(g, FORWARD, transpose(g), g->spectrum);
}

static double complex checksum(const struct grid *g, const double complex *field)
{
	double complex sum = 0;

	for (int q = 1; q <= CHECKED_POINTS; q++) {
		int x = q % g->x.length, y = 3 * q % g->y.length, z = 5 * q % g->z.length;

		if (z / g->own_z == team.rank)
			sum += field[row_at(g, y, z) + x];
	}
	team_sum((double *)&sum, 2);
	return sum / (g->points * team.ranks);
}

/* Returns the checksum of the field one step later. */
static double complex diffuse(struct grid *g)
{
	double complex *field;

	OMP(parallel for)
	for (long i = 0; i < g->points; i++)
		g->spectrum[i] *= g->damping[i];
	transform_z(g, BACKWARD, g->spectrum, g->work);
	field = transpose(g);
	transform_x_and_y(g, BACKWARD, field);
	return checksum(g, field);
}

struct result run_ft(enum class class)
{
	const struct problem *problem = &problems[class];
	int nx = problem->nx, ny = problem->ny, nz = problem->nz;
	long total = (long)nx * ny * nz, points = total / team.ranks;
	struct grid grid = {
		.x.length = nx,
		.y.length = ny,
		.z.length = nz,
		.own_y = ny / team.ranks,
		.own_z = nz / team.ranks,
		.sheet = ny / team.ranks * nx,
		.points = points,
		.work = zeroed(points, sizeof(double complex)),
		.inbox = zeroed(points, sizeof(double complex)),
		.spectrum = zeroed(points, sizeof(double complex)),
		.damping = zeroed(points, sizeof(double)),
	};
	struct result result = {
		.size = { nx, ny, nz },
		.iterations = STEPS,
		.operations = total * (14.8157 + 7.19641 * log(total) +
				       STEPS * (5.23518 + 7.21113 * log(total))),
		.operation_type = "floating point",
		.verified = true,
	};
	double complex sums[STEPS];
	double started;

	require_ranks_divide(ny < nz ? ny : nz, "FT");
	compute_spectrum(&grid);
	started = start_together();
	compute_spectrum(&grid);
	for (int t = 0; t < STEPS; t++) {
		double complex wanted = CMPLX(problem->checksums[t][0], problem->checksums[t][1]);

		sums[t] = diffuse(&grid);
		result.verified &= cabs(sums[t] - wanted) <= TOLERANCE * cabs(wanted);
	}
	/* For this kernel alone, NPB reports rank 0's time. */
	result.seconds = seconds_since(started);

	for (int t = 0; t < STEPS; t++)
		SAY(" Checksum %d   %.12e %+.12ei, and NASA's is %.12e %+.12ei\n", t + 1,
		    creal(sums[t]), cimag(sums[t]), problem->checksums[t][0],
		    problem->checksums[t][1]);
	return result;
}
