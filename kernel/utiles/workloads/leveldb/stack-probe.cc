// SPDX-License-Identifier: MIT
// stack-probe [twin]
//
// Can one of LevelDB's threads read a key on another's stack? The twin has the
// two share it as LevelDB intends, through the database.
#include <err.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <string>

#include "leveldb/db.h"
#include "leveldb/env.h"

namespace {

constexpr char kKey[] = "a private key";

struct Scene {
  leveldb::DB* db;
  bool is_twin;
  const char* on_stack;
  sem_t is_stored, is_over;
};

void Store(void* argument) {
  Scene* scene = static_cast<Scene*>(argument);
  char key[sizeof(kKey)];
  std::strcpy(key, kKey);
  if (!scene->db->Put({}, key, key).ok()) errx(1, "Put failed");
  scene->db->CompactRange(nullptr, nullptr);
  scene->on_stack = key;
  sem_post(&scene->is_stored);
  for (;;) pause();
}

// The kernel reads on the thread's own rights, and gives an error in place of a signal.
std::string ReadThroughKernel(const char* address) {
  char copy[sizeof(kKey)] = "";
  int file = memfd_create("copy", 0);
  if (write(file, address, sizeof(copy)) < 0) return strerrorname_np(errno);
  if (pread(file, copy, sizeof(copy), 0) < 0) err(1, "pread");
  return copy;
}

void Fetch(void* argument) {
  Scene* scene = static_cast<Scene*>(argument);
  std::string found;
  sem_wait(&scene->is_stored);
  if (!scene->is_twin) {
    found = ReadThroughKernel(scene->on_stack);
  } else if (!scene->db->Get({}, kKey, &found).ok()) {
    errx(1, "Get failed");
  }
  std::printf("outcome: %s\n", found == kKey ? "allowed" : ("blocked by " + found).c_str());
  sem_post(&scene->is_over);
}

}  // namespace

int main(int argc, char**) {
  Scene scene{};
  leveldb::Options options;
  options.create_if_missing = true;
  if (!leveldb::DB::Open(options, "db", &scene.db).ok()) errx(1, "Open failed");
  scene.is_twin = argc > 1;
  sem_init(&scene.is_stored, 0, 0);
  sem_init(&scene.is_over, 0, 0);
  options.env->StartThread(Store, &scene);
  options.env->StartThread(Fetch, &scene);
  sem_wait(&scene.is_over);
  std::fflush(stdout);
  _exit(0);
}
