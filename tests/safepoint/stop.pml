/* SPDX-License-Identifier: MIT */
/*
 * The stop protocol of lib/safepoint/, under sequential consistency, as all its
 * accesses are. Each thread enters, then polls, blocks, leaves or stops the
 * world as it likes, or runs for ever and only polls. Spin looks for managed
 * code that runs during a stop, and for a thread that waits without end.
 *
 * Each NO_ macro removes a step: see model.sh.
 */
#define N 3
#define NOBODY N

mtype = { NATIVE, RUNNING, STOPPED };
mtype state[N] = NATIVE;
bool word[N];
byte stopper = NOBODY;
bool turn_taken;

/* The futexes: a sleeper's bit is cleared by a wake that comes after it. */
bool parked[N], requester_waits, requester_sleeps;

bool in_code[N];
bool world_is_stopped;

#define is_held (stopper != NOBODY && stopper != _pid)

inline announce() {
#ifndef NO_ANNOUNCE
	if
	:: requester_sleeps -> requester_waits = false
	:: else
	fi
#else
	skip
#endif
}

inline park() {
	state[_pid] = STOPPED;
	announce();
	do
	:: parked[_pid] = true;
	   if
	   :: is_held -> !parked[_pid]
	   :: else -> parked[_pid] = false; break
	   fi
	od;
	state[_pid] = RUNNING
}

inline serve() {
	do
	:: is_held ->
		park()
#ifdef NO_LOOK_AFTER_PARK
		; break
#endif
	:: else -> break
	od
}

inline run_code() {
	atomic { assert(!world_is_stopped); in_code[_pid] = true }
}

inline come_back() {
	state[_pid] = RUNNING;
#ifndef NO_LOOK_ON_RETURN
	serve();
#endif
	skip
}

inline go(to) {
	in_code[_pid] = false;
	state[_pid] = to;
	announce()
}

inline poll() {
	in_code[_pid] = false;
#ifdef NO_CLEAR_FIRST
	serve();
	word[_pid] = false;
#else
	word[_pid] = false;
	serve();
#endif
	run_code()
}

inline await_other() {
	do
	:: i == _pid || state[i] != RUNNING -> break
	:: else ->
		requester_waits = true;
		requester_sleeps = true;
#ifndef NO_SECOND_LOOK
		if
		:: state[i] == RUNNING -> !requester_waits
		:: else
		fi;
#else
		!requester_waits;
#endif
		requester_sleeps = false
	od
}

inline stop_and_resume() {
#ifndef NO_BLOCKING_FOR_TURN
	go(STOPPED);
#endif
	atomic { !turn_taken -> turn_taken = true };
	come_back();
	stopper = _pid;
#ifndef NO_RING
	for (i : 0 .. N - 1) {
		if
		:: i != _pid && state[i] == RUNNING -> word[i] = true
		:: else
		fi
	};
#endif
	for (i : 0 .. N - 1) {
		await_other()
	};
	atomic {
		for (i : 0 .. N - 1) {
			assert(i == _pid || !in_code[i])
		};
		i = 0;
		world_is_stopped = true
	};
	world_is_stopped = false;
	stopper = NOBODY;
	d_step { parked[0] = false; parked[1] = false; parked[2] = false };
	in_code[_pid] = true;
	turn_taken = false
}

active [N] proctype thread()
{
	byte i;

	come_back();
	run_code();
	do
	:: word[_pid] -> poll()
	:: go(STOPPED); come_back(); run_code()
	:: go(NATIVE); come_back(); run_code()
	:: _pid < 2 -> stop_and_resume()
	:: break
	od;
end_polls_for_ever:
	do
	:: word[_pid] -> poll()
	od
}
