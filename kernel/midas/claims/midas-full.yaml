# The rest of Figure 2.10.
npb-mpi-bt: &mpi
  {source: Midas Figure 2.10, fidelity: hardware, tolerance: 3, system: midas,
   machine: {arch: x86_64, processors: 8, bare_metal: true},
   workload: npb-mpi, params: {benchmark: bt},
   published: "${published:midas,100 / ${.workload} ${.params.benchmark}}"}
npb-mpi-cg: {<<: *mpi, params: {benchmark: cg}}
npb-mpi-ep: {<<: *mpi, params: {benchmark: ep}}
npb-mpi-ft: {<<: *mpi, params: {benchmark: ft}}
npb-mpi-is: {<<: *mpi, params: {benchmark: is}}
npb-mpi-lu: {<<: *mpi, params: {benchmark: lu}}
npb-mpi-mg: {<<: *mpi, params: {benchmark: mg}}
npb-mpi-sp: {<<: *mpi, params: {benchmark: sp}}
npb-omp-bt: &omp
  {<<: *mpi, workload: npb-omp, params: {benchmark: bt}}
npb-omp-cg: {<<: *omp, params: {benchmark: cg}}
npb-omp-ep: {<<: *omp, params: {benchmark: ep}}
npb-omp-ft: {<<: *omp, params: {benchmark: ft}}
npb-omp-is: {<<: *omp, params: {benchmark: is}}
npb-omp-lu: {<<: *omp, params: {benchmark: lu}}
npb-omp-mg: {<<: *omp, params: {benchmark: mg}}
npb-omp-sp: {<<: *omp, params: {benchmark: sp}}
openssl: &whole
  {<<: *mpi, params: {}, workload: openssl,
   published: "${published:midas,100 / 2.10 ${.workload}}"}
python: {<<: *whole, workload: python}
git: {<<: *whole, workload: git}
kernel-compile: {<<: *whole, workload: kernel-compile}
redis-get: &redis
  {<<: *whole, workload: redis, metric: requests_per_second, params: {test: GET},
   published: "${published:midas,100 / redis ${.params.test}}"}
redis-set: {<<: *redis, params: {test: SET}}
apache: {<<: *whole, workload: apache, metric: requests_per_second}
nginx:
  {<<: *whole, workload: nginx, metric: requests_per_second, params: {workers: 1}}
