# SPDX-License-Identifier: MIT
# awk -v out=FOLDER -f expand.awk HEADER... PAGE.3.in...
#
# Writes each page of section 3, and a link for each other name in its NAME
# line. Declarations are taken from the headers, so they cannot go stale. A
# source is man(7), with these additions:
#
#   .SYNOPSIS LIBRARY HEADER...  LIBRARY and SYNOPSIS, for the names in NAME
#   .TYPE NAME...                structs, enums and typedefs, with their comments
#   an empty line                a new paragraph
#   `text`                       italics
#
# call(), page(1), BCTR_CONSTANT, BENCHCTR_VARIABLE and -ERRNO are set in bold.

BEGIN {
	WIDTH = 71
	# .EE turns hyphenation back on, which would break names.
	END_EXAMPLE = ".EE\n.nh"
}

function die(message) {
	print FILENAME ":" FNR ": " message | "cat >&2"
	exit 1
}

function emit(text) { print text > page }

# Source lines stay within 80 bytes, as mandoc asks.
function emit_prose(text) {
	while (length(text) > 80 && match(substr(text, 1, 81), /^.* [^ .']/)) {
		emit(substr(text, 1, RLENGTH - 2))
		text = substr(text, RLENGTH)
	}
	emit(text)
}

function blanks(n) { return sprintf("%" n "s", "") }

function last_word(text) {
	match(text, /[A-Za-z0-9_]+$/)
	return substr(text, RSTART)
}

# Reading headers

function read_on(text, end,    line) {
	while (text !~ end && (getline line) > 0)
		text = text "\n" line
	return text
}

function add_call(text) {
	gsub(/[ \t\n]+/, " ", text)
	sub(/^(BCTR_API|static __inline__|#define) /, "", text)
	sub(/\* bctr/, "*bctr", text)
	sub(/\( /, "(", text)
	calls[file, last_word(substr(text, 1, index(text, "(") - 1))] = text
}

FNR == 1 {
	file = FILENAME
	sub(/.*\//, "", file)
}

file ~ /\.h$/ {
	if (/^BCTR_API /) {
		add_call(read_on($0, ";"))
	} else if (/^static __inline__ / || /^#define BCTR_[A-Z_]+\(/) {
		add_call(substr($0, 1, index($0, ")")) ";")
	} else if (/^(struct|enum) [a-z0-9_]+ [{]/) {
		types[$2] = read_on($0, "\n[}];")
	} else if (/^typedef /) {
		match($0, /bctr_[a-z_]+[);]/)
		name = substr($0, RSTART, RLENGTH - 1)
		types[name] = read_on($0, ";")
	}
	next
}

# Writing pages

function emit_call(text,    open, n, parameters, i, indent, column, line, name) {
	open = index(text, "(")
	n = split(substr(text, open + 1, length(text) - open - 2), parameters, ", ")
	indent = column = open
	for (i = 1; i <= n; i++)
		if (open + length(parameters[i]) + 2 > WIDTH)
			indent = 8
	line = "\\fB" substr(text, 1, open)
	for (i = 1; i <= n; i++) {
		if (column + length(parameters[i]) + 2 > WIDTH) {
			sub(/ $/, "", line)
			emit(line "\\fR")
			line = blanks(column = indent) "\\fB"
		}
		column += length(parameters[i]) + 2
		name = last_word(parameters[i])
		if (name != "void")
			sub(name "$", "\\fI" name "\\fB", parameters[i])
		line = line parameters[i] (i < n ? ", " : ");")
	}
	emit(line "\\fR")
}

function emit_synopsis(    i, j) {
	emit(".SH LIBRARY\nlib" $2 " (\\fIpkg\\-config \\-\\-cflags \\-\\-libs " $2 "\\fR)")
	emit(".SH SYNOPSIS\n.nf")
	for (j = 3; j <= NF; j++)
		emit(".B #include <benchctr/" $j ">")
	emit(".PP")
	for (i = 1; i <= n_names; i++) {
		for (j = 3; j <= NF && !(($j, names[i]) in calls); j++)
			continue
		if (j > NF)
			die("these headers do not declare " names[i])
		emit_call(calls[$j, names[i]])
	}
	emit(".fi")
}

# A page is narrower than a header, so a long comment moves above its field.
function emit_type(text,    n, lines, i, at) {
	gsub(/\n\t\t+ */, " ", text)
	gsub(/\t/, "  ", text)
	n = split(text, lines, "\n")
	for (i = 1; i <= n; i++) {
		at = match(lines[i], /[^ ] \/\*/)
		if (length(lines[i]) > WIDTH && at)
			lines[i] = " " substr(lines[i], at + 1) "\n" substr(lines[i], 1, at)
		else if (length(lines[i]) > WIDTH && lines[i] ~ /^typedef/)
			sub(/\)\(/, ")(\n    ", lines[i])
		emit(lines[i])
	}
}

function emit_types(    i) {
	emit(".PP\n.EX")
	for (i = 2; i <= NF; i++) {
		if (!($i in types))
			die("no header defines " $i)
		if (i > 2)
			emit("")
		emit_type(types[$i])
	}
	emit(END_EXAMPLE)
}

function with_fonts(text,    done, found, open) {
	while (match(text, /`[^`]+`|[A-Za-z][A-Za-z0-9_-]*\([1-8]?\)|B(ENCH)?CTR_[A-Z0-9_]+|-E[A-Z2][A-Z]+/)) {
		found = substr(text, RSTART, RLENGTH)
		done = done substr(text, 1, RSTART - 1)
		text = substr(text, RSTART + RLENGTH)
		open = index(found "(", "(")
		if (found ~ /^`/)
			found = "\\fI" substr(found, 2, length(found) - 2) "\\fR"
		else
			found = "\\fB" substr(found, 1, open - 1) "\\fR" substr(found, open)
		gsub(/-/, "\\-", found)
		done = done found
	}
	return done text
}

function write_links(    i, link) {
	for (i = 1; i <= n_names; i++) {
		link = out "/" names[i] ".3"
		if (link == page)
			continue
		print ".so man3/" substr(page, length(out) + 2) > link
		close(link)
	}
}

FNR == 1 {
	close(page)
	page = out "/" substr(file, 1, length(file) - length(".in"))
}

{ previous = current; current = $0 }

previous == ".SH NAME" {
	n_names = split(substr($0, 1, index($0, " \\- ") - 1), names, ", ")
	write_links()
	emit_prose($0)
	next
}

/^\.TH / { emit($0 "\n.nh\n.ad l"); next }
/^\.SYNOPSIS / { emit_synopsis(); next }
/^\.TYPE / { emit_types(); next }
/^\.EX/ { in_example = 1 }
/^\.EE/ { in_example = 0; emit(END_EXAMPLE); next }
in_example || /^\./ { emit($0); next }
/^$/ { emit(".PP"); next }
previous == ".TP" { emit(with_fonts($0)); next }
{ emit_prose(with_fonts($0)) }
