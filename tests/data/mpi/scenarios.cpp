// Each scenario runs in a section of its own, and says which findings it must get. Group 0 has
// those that end; each of the others ends the job, and is run by itself.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>
#include <warpmark/mpi.hpp>

static MPI_Comm comm;
static int number, rank, other, out, in, flag;
static MPI_Request request, requests[2];
static MPI_Status status;

static void check(bool holds) {
  if (!holds) abort();
}

template <class Body>
static void scenario(int ranks, const char* name, const char* findings, Body body) {
  comm = warpmark::mpi::begin_section(ranks, "scenario=%d", ++number);
  if (rank == 0) printf("%d|%s|%s\n", number, name, findings);
  other = rank ^ 1;
  out = 100 + rank;
  in = -1;
  flag = 0;
  if (rank < ranks) body();
  warpmark::mpi::end_section();
}

static void send(int to, int tag = 0) { MPI_Send(&out, 1, MPI_INT, to, tag, comm); }
static void receive(int from, int tag = 0) { MPI_Recv(&in, 1, MPI_INT, from, tag, comm, &status); }
static void start_send(MPI_Request* at) { MPI_Isend(&out, 1, MPI_INT, other, 0, comm, at); }
static void start_receive(MPI_Request* at) { MPI_Irecv(&in, 1, MPI_INT, other, 0, comm, at); }
static void wait(MPI_Request* at) { MPI_Wait(at, &status); }
static void check_exchange() { check(in == 100 + other); }

static void blocking() {
  scenario(2, "send, receive", "hidden-deadlock", [] { send(other), receive(other); });
  scenario(2, "in order", "-", [] {
    rank == 0 ? (send(1), receive(1)) : (receive(0), send(0));
    check_exchange();
  });
  scenario(4, "a ring of sends", "hidden-deadlock",
           [] { send((rank + 1) % 4), receive((rank + 3) % 4); });
  scenario(4, "a line of sends", "-", [] {
    send(rank == 3 ? MPI_PROC_NULL : rank + 1);
    receive(rank == 0 ? MPI_PROC_NULL : rank - 1);
    check(rank == 0 ? in == -1 && status.MPI_SOURCE == MPI_PROC_NULL : in == 99 + rank);
  });
  scenario(2, "tags crossed", "hidden-deadlock",
           [] { rank == 0 ? (send(1, 1), send(1, 2)) : (receive(0, 2), receive(0, 1)); });
  scenario(2, "never received", "hidden-deadlock", [] { rank == 0 ? send(1) : void(); });
  scenario(4, "replace", "-", [] {
    MPI_Sendrecv_replace(&out, 1, MPI_INT, (rank + 1) % 4, 0, (rank + 3) % 4, 0, comm, &status);
    check(out == 100 + (rank + 3) % 4);
  });
  scenario(2, "a long message", "-", [] {
    static char data[8 << 20];
    data[sizeof data - 1] = static_cast<char>(rank);
    MPI_Sendrecv_replace(data, sizeof data, MPI_CHAR, other, 0, other, 0, comm, &status);
    check(data[sizeof data - 1] == other);
  });
  for (const bool detaches_early : {false, true}) {
    scenario(2, "buffered", detaches_early ? "hidden-deadlock" : "-", [=] {
      char room[1000];
      void* old;
      MPI_Buffer_attach(room, sizeof room);
      MPI_Bsend(&out, 1, MPI_INT, other, 0, comm);
      if (!detaches_early) receive(other);
      MPI_Buffer_detach(&old, &flag);
      if (detaches_early) receive(other);
      check_exchange();
    });
  }
}

static void non_blocking() {
  scenario(2, "start, receive, wait", "-",
           [] { start_send(&request), receive(other), wait(&request); });
  scenario(2, "start, wait, receive", "hidden-deadlock",
           [] { start_send(&request), wait(&request), receive(other); });
  scenario(2, "receive first", "-", [] {
    start_receive(&request), send(other);
    wait(&request);
    check_exchange();
    check(request == MPI_REQUEST_NULL && status.MPI_SOURCE == other);
  });
  scenario(2, "wait for any", "-", [] {
    start_send(requests), start_receive(requests + 1);
    for (int i = 0; i < 3; ++i) MPI_Waitany(2, requests, &flag, &status);
    check(flag == MPI_UNDEFINED);
    check_exchange();
  });
  scenario(3, "any, in another order without buffers", "-", [] {
    if (rank == 1) receive(2), receive(0);
    if (rank == 2) send(0), receive(0), send(1);
    if (rank != 0) return;
    start_send(requests);
    MPI_Irecv(&in, 1, MPI_INT, 2, 0, comm, requests + 1);
    for (int i = 0; i < 2; ++i) {
      MPI_Waitany(2, requests, &flag, &status);
      if (flag == 1) MPI_Send(&in, 1, MPI_INT, 2, 0, comm);
    }
  });
  scenario(2, "persistent", "-", [] {
    MPI_Send_init(&out, 1, MPI_INT, other, 0, comm, requests);
    MPI_Recv_init(&in, 1, MPI_INT, other, 0, comm, requests + 1);
    for (int i = 0; i < 3; ++i, ++out) {
      MPI_Startall(2, requests);
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
      check(in == 100 + other + i);
    }
    MPI_Request_free(requests), MPI_Request_free(requests + 1);
  });
  scenario(2, "freed", "-",
           [] { start_send(&request), MPI_Request_free(&request), receive(other); });
  scenario(2, "cancelled", "-", [] {
    start_receive(&request), MPI_Cancel(&request), wait(&request);
    MPI_Test_cancelled(&status, &flag);
    check(flag);
  });
  scenario(2, "send left open", "request-not-completed",
           [] { start_send(&request), receive(other); });
  scenario(2, "receive left open", "message-not-awaited",
           [] { start_receive(&request), send(other); });
  scenario(2, "idle receive left open", "request-not-completed", [] { start_receive(&request); });
  scenario(2, "changed too soon", "buffer-in-use",
           [] { start_send(&request), receive(other), out += in, wait(&request); });
  scenario(2, "one buffer for both", "buffer-in-use", [] {
    MPI_Sendrecv(&out, 1, MPI_INT, other, 0, &out, 1, MPI_INT, other, 0, comm, &status);
  });
}

/// The partner's message is on its way into `data` while `use` runs.
template <class Use>
static void while_receiving(const char* name, const char* findings, Use use) {
  scenario(2, name, findings, [=] {
    int data[64] = {};
    MPI_Irecv(data + 8, 16, MPI_INT, other, 0, comm, &request);
    MPI_Send(data + 32, 16, MPI_INT, other, 0, comm);
    use(data);
    wait(&request);
  });
}

static void buffers_under_way() {
  while_receiving("read too soon", "buffer-in-use", [](int* data) { flag = data[23]; });
  while_receiving("written too soon", "buffer-in-use", [](int* data) { data[8] = 0; });
  while_receiving("copied too soon", "buffer-in-use",
                  [](int* data) { std::copy(data, data + 9, data + 40); });
  while_receiving("cleared too soon", "buffer-in-use", [](int* data) { memset(data, 0, 64); });
  while_receiving("read after one look", "buffer-in-use", [](int* data) {
    MPI_Test(&request, &flag, &status);
    flag = data[8];
  });
  while_receiving("its neighbours are used", "-", [](int* data) {
    std::copy(data, data + 8, data + 24);
    data[7] = data[24] + *std::make_shared<std::atomic<int>>(1);
  });
  scenario(2, "one variable, read too soon", "buffer-in-use", [] {
    long theirs = 0;
    MPI_Irecv(&theirs, 1, MPI_INT, other, 0, comm, &request), send(other);
    flag = theirs > 0;
    wait(&request);
  });
  scenario(2, "what is sent is read", "-",
           [] { start_send(&request), flag = out, receive(other), wait(&request); });
  scenario(2, "what is sent is freed", "buffer-in-use", [] {
    MPI_Isend(std::vector<int>(400).data() + 100, 1, MPI_INT, other, 0, comm, &request);
    receive(other), wait(&request);
  });
  for (const int column : {0, 1}) {
    scenario(2, "a column is read", column == 0 ? "buffer-in-use" : "-", [=] {
      int matrix[3][2] = {};
      MPI_Datatype type;
      MPI_Type_vector(3, 1, 2, MPI_INT, &type), MPI_Type_commit(&type);
      MPI_Irecv(matrix, 1, type, other, 0, comm, &request), send(other);
      flag = matrix[1][column];
      wait(&request);
    });
  }
  scenario(2, "a sum is read too soon", "buffer-in-use+forbidden-call", [] {
    MPI_Iallreduce(&out, &in, 1, MPI_INT, MPI_SUM, comm, &request), flag = in, wait(&request);
  });
  scenario(2, "the root reads what it broadcasts", "forbidden-call", [] {
    MPI_Ibcast(&out, 1, MPI_INT, 0, comm, &request);
    if (rank == 0) flag = out;
    wait(&request);
  });
  for (const int index : {1, 2}) {
    scenario(2, "between gathered pieces",
             index == 1 ? "forbidden-call" : "buffer-in-use+forbidden-call", [=] {
               int all[3] = {};
               const int counts[] = {1, 1}, places[] = {0, 2};
               MPI_Iallgatherv(&out, 1, MPI_INT, all, counts, places, MPI_INT, comm, &request);
               flag = all[index];
               wait(&request);
             });
  }
}

static void polling() {
  scenario(2, "poll both", "-", [] {
    start_send(requests), start_receive(requests + 1);
    for (int sent = 0; !sent || !flag; usleep(1000))
      MPI_Test(requests, &sent, &status), MPI_Test(requests + 1, &flag, &status);
    check_exchange();
  });
  scenario(2, "poll all", "-", [] {
    start_send(requests), start_receive(requests + 1);
    while (!flag) MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
    check_exchange();
  });
  scenario(2, "poll the send, receive", "hidden-deadlock", [] {
    start_send(&request);
    while (!flag) MPI_Test(&request, &flag, &status);
    receive(other);
  });
  scenario(2, "look a thousand times", "-", [] {
    start_send(&request);
    for (int i = 0; i < 1000; ++i) MPI_Test(&request, &flag, &status);
    receive(other), wait(&request);
  });
  scenario(2, "poll between other messages", "-", [] {
    start_receive(&request), send(other);
    for (int theirs = 0; !flag || !theirs;) {
      MPI_Test(&request, &flag, &status);
      MPI_Sendrecv(&flag, 1, MPI_INT, other, 1, &theirs, 1, MPI_INT, other, 1, comm, &status);
    }
    check_exchange();
  });
  scenario(2, "poll for a message", "-", [] {
    start_send(&request);
    while (!flag) MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &flag, &status);
    receive(status.MPI_SOURCE), wait(&request);
    check_exchange();
  });
  scenario(2, "a probe is no receive", "hidden-deadlock", [] {
    if (rank == 0) send(1, 1), send(1, 2);
    if (rank == 1) MPI_Probe(0, 1, comm, &status), receive(0, 2), receive(0, 1);
  });
}

static void wildcards_types_and_communicators() {
  scenario(4, "from anyone", "-", [] {
    if (rank != 0) return send(0, rank);
    for (int i = 1; i < 4; ++i) {
      receive(MPI_ANY_SOURCE, MPI_ANY_TAG);
      check(in == 100 + status.MPI_SOURCE && status.MPI_TAG == status.MPI_SOURCE);
    }
  });
  scenario(3, "from anyone, in another order without buffers", "-", [] {
    if (rank == 0) receive(MPI_ANY_SOURCE), receive(MPI_ANY_SOURCE);
    if (rank == 1) send(2), send(0);
    if (rank == 2) send(0), receive(1);
  });
  scenario(2, "a column", "-", [] {
    int matrix[3][2] = {{-1, rank}, {-1, rank + 2}, {-1, rank + 4}};
    MPI_Datatype column;
    MPI_Type_vector(3, 1, 2, MPI_INT, &column), MPI_Type_commit(&column);
    MPI_Irecv(&matrix[0][0], 1, column, other, 0, comm, requests);
    MPI_Isend(&matrix[0][1], 1, column, other, 0, comm, requests + 1);
    MPI_Type_free(&column);
    wait(requests + 1), wait(requests);
    MPI_Get_count(&status, MPI_INT, &flag);
    check(flag == 3 && matrix[2][0] == other + 4 && matrix[2][1] == rank + 4);
  });
  for (const bool is_safe : {true, false}) {
    scenario(4, "split and reversed", is_safe ? "-" : "hidden-deadlock", [=] {
      MPI_Comm_split(comm, rank % 2, -rank, &comm);
      other = rank / 2;
      is_safe ? (start_send(&request), receive(other), wait(&request))
              : (send(other), receive(other));
      check(in == 100 + (rank ^ 2));
      MPI_Comm_free(&comm);
    });
  }
  scenario(2, "the wrong communicator", "mpi-error+wrong-communicator",
           [] { MPI_Send(&out, 1, MPI_INT, 3, 0, MPI_COMM_WORLD); });
  scenario(2, "the world's rank", "wrong-communicator",
           [] { MPI_Comm_rank(MPI_COMM_WORLD, &flag); });
  scenario(4, "a collective", "forbidden-call", [] {
    MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, comm);
    check(in == 406);
  });
  scenario(4, "a non-blocking one", "forbidden-call", [] {
    MPI_Iscan(&rank, &in, 1, MPI_INT, MPI_SUM, comm, &request), wait(&request);
    check(in == rank * (rank + 1) / 2);
  });
  scenario(2, "across a barrier", "forbidden-call+hidden-deadlock", [] {
    rank == 0 ? (send(1), void(MPI_Barrier(comm))) : (MPI_Barrier(comm), receive(0));
  });
}

static void fatal(int group) {
  const auto run = [&](int ranks, const char* name, const char* findings, auto body) {
    if (--group == 0) scenario(ranks, name, findings, body);
  };
  run(4, "a cycle", "deadlock", [] { receive(rank == 0 ? 1 : rank % 3 + 1); });
  run(2, "wrong tag", "deadlock", [] { rank == 0 ? send(1, 7) : receive(0, 8); });
  run(2, "polls for ever", "deadlock", [] {
    start_receive(&request);
    while (!flag) MPI_Test(&request, &flag, &status);
  });
  run(2, "one splits", "deadlock",
      [] { rank == 0 ? void(MPI_Comm_dup(comm, &comm)) : receive(0); });
  run(2, "no such rank", "mpi-error", [] { send(2); });
  run(2, "gives up", "-", [] {
    if (rank == 1) fputs("last words\n", stderr), MPI_Abort(comm, 3);
    receive(other);
  });
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  warpmark::mpi::limit_polling(20000);
  if (const int group = atoi(argv[2])) {
    fatal(group);
  } else {
    blocking();
    non_blocking();
    buffers_under_way();
    polling();
    wildcards_types_and_communicators();
  }
  MPI_Finalize();
}
