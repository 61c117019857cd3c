/* SPDX-License-Identifier: MIT */
/*
 * The fold (lib/core/view.c and pool.c) and a reader outside the process
 * (lib/outside/image.c). Each statement is one load or store, in the order that
 * their barriers keep, and the process may die between any two.
 *
 * A total must be at least what had been counted as the reading began, and at
 * most what had been when it ended. So it never dips, and after a death it is
 * exact. Each NO_ macro removes a step, and must make that fail.
 */
#define BLOCKS 2
#define IDS 2
#define THREADS 3
#define NOT_FOLDED 255

#define at(room, id) ((room) * IDS + (id))

/* What the reader can see. */
byte generation, folded_in[BLOCKS], serial[BLOCKS];
byte slot[BLOCKS * IDS], pool[2 * IDS];

/* What it cannot. A count is a bit of its own, so no two errors can cancel. */
mtype = { spare, running, ended };
mtype state[BLOCKS] = spare;
byte n_threads, counted[IDS];
bool is_dead;

active proctype death()
{
end:	is_dead = true
}

/* open_block(), and a count. Two threads may run at once. */
active [BLOCKS] proctype threads() provided (!is_dead)
{
	byte b = _pid - 1, own, id;

end:	do
	:: atomic {
		state[b] == spare && n_threads < THREADS;
		state[b] = running;
		n_threads++;
		own = n_threads;
#ifndef NO_NEW_SERIAL
		serial[b] = own
#endif
	   }
#ifndef NO_SHOWING_A_BLOCK
	   folded_in[b] = NOT_FOLDED;
#endif
	   atomic {
		select (id : 0 .. IDS - 1);
		slot[at(b, id)] = slot[at(b, id)] + (1 << own);
		counted[id] = counted[id] + (1 << own);
		state[b] = ended;
		own = 0;
		id = 0
	   }
	od
}

#define is_in_batch(b) (batch >> (b) & 1)
#define for_each_slot(step)				\
	for (i : 0 .. BLOCKS * IDS - 1) {		\
		if					\
		:: is_in_batch(i / IDS) && slot[i] -> step \
		:: else					\
		fi					\
	}
#define add_to(which) \
	pool[at(which, i % IDS)] = pool[at(which, i % IDS)] + slot[i]

#ifdef NO_SECOND_POOL
#define pool_of(generation) 0
#define NO_SETTLING
#else
#define pool_of(generation) ((generation) % 2)
#endif

active proctype fold() provided (!is_dead)
{
	byte batch, next, i;

end:	do
	:: atomic {
		state[0] == ended || state[1] == ended;
		batch = (state[0] == ended) | (state[1] == ended) << 1;
		next = generation + 1
	   }
#ifdef NO_PUBLISHING_LAST
	   generation = next;
#endif
#ifndef NO_ADDING
	   /* bctr_pool_fold() */
	   for_each_slot(add_to(pool_of(next)));
#endif
	   /* bctr_pool_show() */
	   for (i : 0 .. BLOCKS - 1) {
		if
#ifndef NO_MARKING
		:: is_in_batch(i) -> folded_in[i] = next
#endif
		:: else
		fi
	   }
#ifndef NO_PUBLISHING_BEFORE_SETTLING
	   generation = next;
#endif
	   /* bctr_pool_settle() */
#ifndef NO_SETTLING
	   for_each_slot(add_to(pool_of(next - 1)));
#endif
#ifndef NO_CLEARING
	   for_each_slot(slot[i] = 0);
#endif
	   d_step {
		generation = next;
		state[0] = (is_in_batch(0) -> spare : state[0]);
		state[1] = (is_in_batch(1) -> spare : state[1]);
		batch = 0;
		i = 0
	   }
	od
}

/* read_counts(). It takes all ids at once, and after a fold one at a time. */
active proctype reader()
{
	byte least[IDS], seen, from, to = IDS, b, id;
	bool is_needed[BLOCKS];
	byte shown[BLOCKS], source[BLOCKS], read_to[BLOCKS];
	byte words[BLOCKS * IDS], total[IDS];

	d_step { least[0] = counted[0]; least[1] = counted[1] }
	do
	:: from == IDS -> break
	:: else ->
		/* read_table() */
		seen = generation;
		for (b : 0 .. BLOCKS - 1) {
			is_needed[b] = folded_in[b] > seen;
			shown[b] = serial[b]
		}
		/* drop_folded_blocks() */
		d_step {
			for (b : 0 .. BLOCKS - 1) {
				if
#ifndef NO_DROPPING
				:: !is_needed[b] || shown[b] != source[b] ->
					for (id : 0 .. IDS - 1) {
#ifndef NO_KEEPING_WHAT_IS_DONE
						total[id] = total[id] +
							(id < from -> words[at(b, id)] : 0);
#endif
						words[at(b, id)] = 0
					}
					read_to[b] = 0
#endif
				:: else
				fi;
				source[b] = shown[b];
				shown[b] = 0
			}
			id = 0
		}
		/* read_role() */
		for (b : 0 .. BLOCKS - 1) {
			do
			:: d_step {
				is_needed[b] && read_to[b] < to;
				id = (read_to[b] > from -> read_to[b] : from);
				words[at(b, id)] = slot[at(b, id)];
				read_to[b] = id + 1;
				id = 0
			   }
			:: else -> break
			od
		}
		for (id : from .. to - 1) {
			total[id] = (seen -> pool[at(pool_of(seen), id)] : 0)
		}
		d_step {
			if
#ifndef NO_SECOND_LOOK
			:: generation != seen
#endif
			:: else -> from = to
			fi;
			to = from + 1;
			seen = 0
		}
	od;
	d_step {
		for (id : 0 .. IDS - 1) {
			total[id] = total[id] + words[at(0, id)] + words[at(1, id)];
			assert((total[id] & least[id]) == least[id]);
			assert((total[id] | counted[id]) == counted[id])
		}
	}
}
