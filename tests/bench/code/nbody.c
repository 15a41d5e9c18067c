// Planets under each other's gravity: floating-point updates to an array of structs.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLANETS = 4 };
static const double TIME_STEP = 0.01;

typedef struct {
  double x, y, z, vx, vy, vz, mass;
} Body;

static Body planet(double radius) {
  return (Body){.x = radius, .z = 0.1, .vy = 1.0 / sqrt(radius), .mass = 0.0001 * radius};
}

static void accelerate(Body *bodies, int count) {
  for (int i = 0; i < count; i++) {
    for (int j = i + 1; j < count; j++) {
      double dx = bodies[i].x - bodies[j].x;
      double dy = bodies[i].y - bodies[j].y;
      double dz = bodies[i].z - bodies[j].z;
      double square = dx * dx + dy * dy + dz * dz;
      double scale = TIME_STEP / (square * sqrt(square));
      double pull_on_i = bodies[j].mass * scale;
      double pull_on_j = bodies[i].mass * scale;
      bodies[i].vx -= dx * pull_on_i;
      bodies[i].vy -= dy * pull_on_i;
      bodies[i].vz -= dz * pull_on_i;
      bodies[j].vx += dx * pull_on_j;
      bodies[j].vy += dy * pull_on_j;
      bodies[j].vz += dz * pull_on_j;
    }
  }
}

static void advance(Body *bodies, int count) {
  for (int i = 0; i < count; i++) {
    bodies[i].x += TIME_STEP * bodies[i].vx;
    bodies[i].y += TIME_STEP * bodies[i].vy;
    bodies[i].z += TIME_STEP * bodies[i].vz;
  }
}

static double kinetic_energy(const Body *bodies, int count) {
  double energy = 0.0;
  for (const Body *body = bodies; body < bodies + count; body++) {
    energy += 0.5 * body->mass * (body->vx * body->vx + body->vy * body->vy + body->vz * body->vz);
  }
  return energy;
}

static int64_t run(int size) {
  Body bodies[PLANETS + 1] = {{.mass = 1.0}};
  for (int n = 1; n <= PLANETS; n++) bodies[n] = planet(n * n);
  for (int step = 0; step < size; step++) {
    accelerate(bodies, PLANETS + 1);
    advance(bodies, PLANETS + 1);
  }
  return (int64_t)(kinetic_energy(bodies, PLANETS + 1) * 1.0e15);
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
