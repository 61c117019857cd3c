// SPDX-License-Identifier: MIT
/*
 * A *label* is an instruction whose address the program holds, to jump to it
 * through a register. clang lists labels in two ways: a static array of them is
 * data with relocations, and any other table is a symbol in .jumptables, whose
 * words are offsets into the section of the code that loads its address.
 *
 * Each label gets the next *key*, from 1 on, so a table's keys mostly follow
 * one another. Its address is the number that KEY_FACTOR multiplies into its
 * key. Addresses so lie far apart, and a sum such as `&&a + n` is no other
 * label.
 *
 * At the start of a function, the function's address serves as the label's: in
 * an object the two look the same.
 */
#include "lib/jit/hash.h"
#include "lib/jit/load/object.h"

#include <inttypes.h>
#include <stdlib.h>

#define KEY_INVERSE UINT64_C(0x0fffffffc0000001)
_Static_assert(KEY_FACTOR *KEY_INVERSE == 1, "it must undo KEY_FACTOR");

uint64_t bctr_jit_label_address(struct unit *unit, uint32_t at)
{
	struct insn *insn = &unit->insns[at];

	if (!insn->key && insn->starts_function) {
		insn->key = bctr_jit_function_address(unit, at) * KEY_FACTOR;
	} else if (!insn->key) {
		insn->key = ++unit->n_keys;
		unit->hash = hash_word(unit->hash, at);
	}
	return insn->key * KEY_INVERSE;
}

static int by_key(const void *a, const void *b)
{
	const struct insn *const *x = a, *const *y = b;

	return ((*x)->key > (*y)->key) - ((*x)->key < (*y)->key);
}

void bctr_jit_sort_labels(struct jump_table *table)
{
	uint32_t n = 0;

	qsort(table->labels, table->n_labels, sizeof(struct insn *), by_key);
	for (uint32_t i = 0; i < table->n_labels; i++)
		if (!n || table->labels[i] != table->labels[n - 1])
			table->labels[n++] = table->labels[i];
	table->n_labels = n;
}

/* The program's copy of the table gets the addresses. */
static int read_entries(const struct object *object, const struct section *text,
			const struct symbol *symbol, struct jump_table *table)
{
	struct unit *unit = object->unit;
	const uint8_t *offsets = object->bytes + symbol->elf.st_value +
				 symbol->section->header.sh_offset;
	uint8_t *addresses = unit->program->data.start + symbol->elf.st_value +
			     symbol->section->start;

	table->lowest = NONE;
	for (size_t i = 0; i < symbol->elf.st_size; i += sizeof(uint64_t)) {
		uint64_t word;
		uint32_t at;

		memcpy(&word, offsets + i, sizeof(word));
		at = insn_in(text, word);
		if (at == NONE)
			return bad_object("jump table %s: %#" PRIx64
					  " is not an instruction of %s",
					  symbol->name, word, text->name);
		word = bctr_jit_label_address(unit, at);
		memcpy(addresses + i, &word, sizeof(word));
		unit->hash = hash_word(unit->hash, at);
		table->labels[table->n_labels++] = &unit->insns[at];
		table->lowest = at < table->lowest ? at : table->lowest;
		table->highest = max_u64(table->highest, at);
	}
	bctr_jit_sort_labels(table);
	return 0;
}

static int read_table(struct object *object, const struct section *text,
		      const struct symbol *symbol, struct jump_table *table)
{
	uint64_t size = symbol->elf.st_size;

	if (!size || (size | symbol->elf.st_value) % sizeof(uint64_t) ||
	    size > symbol->section->header.sh_size - symbol->elf.st_value)
		return bad_object(
			"jump table %s is empty, or is not whole words within .jumptables",
			symbol->name);
	object->n_table_entries += size / sizeof(uint64_t);
	if (object->n_table_entries > MAX_CASES)
		return bctr_fail(
			E2BIG,
			"jump table %s: the tables are past the limit of %d entries",
			symbol->name, MAX_CASES);
	table->labels = calloc(size / sizeof(uint64_t), sizeof(struct insn *));
	return table->labels ? read_entries(object, text, symbol, table) :
			       fail_memory();
}

int bctr_jit_link_table(struct object *object, const struct section *text,
			struct insn *load, const struct symbol *symbol)
{
	struct unit *unit = object->unit;
	struct jump_table *table;

	if (!unit->tables)
		unit->tables = calloc(object->n_symbols, sizeof(*unit->tables));
	if (!unit->tables)
		return fail_memory();
	unit->n_tables = object->n_symbols;
	load->loads_table = true;
	load->ref = symbol - object->symbols;
	table = &unit->tables[load->ref];
	return table->labels ? 0 : read_table(object, text, symbol, table);
}
