// SPDX-License-Identifier: MIT
#include "lib/base/libc.h"
#include "tools/read/spawn.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct request {
	struct launch_options options;
	char path[PATH_MAX];
};

/* A request, with room to pass the descriptor of its input. */
struct envelope {
	struct request request;
	struct iovec data;
	struct msghdr message;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr *prepare(struct envelope *envelope, bool has_input)
{
	memset(envelope, 0, sizeof(*envelope));
	envelope->data =
		(struct iovec){ &envelope->request, sizeof(envelope->request) };
	envelope->message.msg_iov = &envelope->data;
	envelope->message.msg_iovlen = 1;
	if (has_input) {
		envelope->message.msg_control = envelope->control;
		envelope->message.msg_controllen = sizeof(envelope->control);
	}
	return &envelope->message;
}

static bool answer(int socket)
{
	struct envelope envelope;
	struct msghdr *message = prepare(&envelope, true);
	struct launch_options *options = &envelope.request.options;
	const char *path = envelope.request.path;
	struct birth birth = { .pid = -1 };
	struct cmsghdr *passed;

	if (TEMP_FAILURE_RETRY(recvmsg(socket, message, MSG_CMSG_CLOEXEC)) <= 0)
		return false;
	passed = CMSG_FIRSTHDR(message);
	if (passed)
		memcpy(&options->input, CMSG_DATA(passed), sizeof(int));
	if (passed || !options->input)
		birth = spawn_here(*path ? path : NULL, options,
				   CLONE_PARENT | SIGCHLD);
	if (passed)
		close(options->input);
	return send(socket, &birth, sizeof(birth), MSG_NOSIGNAL) > 0;
}

/* Until our end of the socket closes, however we end. */
static int serve(void *context)
{
	const int *sockets = context;

	close(sockets[0]);
	while (answer(sockets[1]))
		continue;
	_exit(0);
}

void spawner_open(struct spawner *spawner)
{
	int sockets[2];
	pid_t pid;

	*spawner = (struct spawner){ 0 };
	signal(SIGCHLD, SIG_DFL);
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets))
		return;
	/* With no signal at its end, it is not among the command's orphans. */
	pid = fork_with(0, serve, sockets);
	close(sockets[1]);
	if (pid < 0)
		close(sockets[0]);
	else
		*spawner = (struct spawner){ pid, sockets[0] };
}

struct birth spawner_ask(const char *path, const struct launch_options *options)
{
	struct envelope envelope;
	struct msghdr *message = prepare(&envelope, options->input);
	struct cmsghdr *passed = CMSG_FIRSTHDR(message);
	int socket = options->spawner->socket;
	struct birth birth = { .pid = -1 };

	envelope.request.options = *options;
	snprintf(envelope.request.path, PATH_MAX, "%s", path ?: "");
	if (passed) {
		passed->cmsg_len = CMSG_LEN(sizeof(int));
		passed->cmsg_level = SOL_SOCKET;
		passed->cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(passed), &options->input, sizeof(int));
	}
	if (TEMP_FAILURE_RETRY(sendmsg(socket, message, MSG_NOSIGNAL)) > 0 &&
	    TEMP_FAILURE_RETRY(recv(socket, &birth, sizeof(birth), 0)) <= 0)
		return (struct birth){ .error = ECONNRESET };
	return birth;
}

void spawner_close(struct spawner *spawner)
{
	if (!spawner->pid)
		return;
	close(spawner->socket);
	TEMP_FAILURE_RETRY(waitpid(spawner->pid, NULL, __WALL));
}
