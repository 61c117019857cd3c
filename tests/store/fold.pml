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
#ifndef THREADS
#define THREADS 2 /* -DTHREADS=3 takes 22 million states */
#endif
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
	is_dead = true;
	/* The others stop anywhere, which is no deadlock. */
	do
	:: timeout -> is_dead = true
	od
}

#define count(id)					\
	slot[at(b, id)] = slot[at(b, id)] + (1 << own);	\
	counted[id] = counted[id] + (1 << own)

/* open_block(), and counts. Two threads may run at once. */
active [BLOCKS] proctype threads() provided (!is_dead)
{
	byte b = _pid - 1, own;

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
	   d_step { count(0) }
	   d_step { count(1); state[b] = ended; own = 0 }
	od
}

#define is_in_batch(b) (batch >> (b) & 1)
#define has_count(i) (is_in_batch((i) / IDS) && slot[i])

/* A step for each slot of the batch that holds a count. */
#define for_each_count(step)						\
	do								\
	:: d_step {							\
		i < BLOCKS * IDS;					\
		if :: has_count(i) -> step :: else fi;			\
		do							\
		:: i++;							\
		   if :: i == BLOCKS * IDS || has_count(i) -> break :: else fi \
		od;							\
		skip							\
	   }								\
	:: atomic { i == BLOCKS * IDS -> i = 0; break }			\
	od
#define add_to(which) \
	pool[at(which, i % IDS)] = pool[at(which, i % IDS)] + slot[i]
#define mark(b) folded_in[b] = (is_in_batch(b) -> next : folded_in[b])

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
	   for_each_count(add_to(pool_of(next)));
#endif
	   /* bctr_pool_show() */
#ifndef NO_MARKING
	   mark(0);
	   mark(1);
#endif
#ifndef NO_PUBLISHING_BEFORE_SETTLING
	   generation = next;
#endif
	   /* bctr_pool_settle() */
#ifndef NO_SETTLING
	   for_each_count(add_to(pool_of(next - 1)));
#endif
#ifndef NO_CLEARING
	   for_each_count(slot[i] = 0);
#endif
	   atomic {
		generation = next;
		state[0] = (is_in_batch(0) -> spare : state[0]);
		state[1] = (is_in_batch(1) -> spare : state[1]);
		batch = 0
	   }
	od
}

/* The reader's own. It takes all ids at once, and after a fold one at a time. */
byte least[IDS], total[IDS], seen, from, to = IDS;
bool is_needed[BLOCKS];
byte read_from[BLOCKS], read_to[BLOCKS], words[BLOCKS * IDS];

inline drop_word(b, id)
{
#ifndef NO_KEEPING_WHAT_IS_DONE
	total[id] = total[id] + (id < from -> words[at(b, id)] : 0);
#endif
	words[at(b, id)] = 0
}

/* read_table() and drop_folded_blocks() */
inline read_entry(b)
{
	is_needed[b] = folded_in[b] > seen;
	d_step {
		if
#ifndef NO_DROPPING
		:: !is_needed[b] || serial[b] != read_from[b] ->
			drop_word(b, 0);
			drop_word(b, 1);
			read_to[b] = 0
#endif
		:: else
		fi;
		read_from[b] = (is_needed[b] -> serial[b] : 0)
	}
}

#define is_wanted(id) (from <= id && id < to)

inline read_slot(b, id)
{
	d_step {
		if
		:: is_needed[b] && is_wanted(id) && read_to[b] <= id ->
			words[at(b, id)] = slot[at(b, id)];
			read_to[b] = id + 1
		:: else
		fi
	}
}

inline read_pool(id)
{
	total[id] = (!is_wanted(id) -> total[id] :
		     (seen -> pool[at(pool_of(seen), id)] : 0))
}

inline check(id)
{
	total[id] = total[id] + words[at(0, id)] + words[at(1, id)];
	assert((total[id] & least[id]) == least[id]);
	assert((total[id] | counted[id]) == counted[id])
}

/* read_image_counts() */
active proctype reader()
{
	d_step { least[0] = counted[0]; least[1] = counted[1] }
	do
	:: atomic { from == IDS -> check(0); check(1); break }
	:: atomic { from < IDS -> seen = generation }
	   read_entry(0);
	   read_entry(1);
	   read_slot(0, 0);
	   read_slot(0, 1);
	   read_slot(1, 0);
	   read_slot(1, 1);
	   read_pool(0);
	   read_pool(1);
	   d_step {
#ifndef NO_SECOND_LOOK
		from = (generation == seen -> to : from);
#else
		from = to;
#endif
		to = from + 1;
		seen = 0;
		is_needed[0] = false;
		is_needed[1] = false
	   }
	od
}
