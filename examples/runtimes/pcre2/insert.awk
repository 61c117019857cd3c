# SPDX-License-Identifier: MIT
# awk -v name=SOURCE -f insert.awk LINES FOLDER/SOURCE
# Prints the source with our lines in it. In LINES, each run of them follows
#	@ SOURCE TIMES before|after REGEX
# and exactly TIMES lines of that source must match.

FILENAME == ARGV[1] {
	if ($1 == "@" && (is_ours = $2 == name)) {
		times[++n] = $3
		side[n] = $4
		regex[n] = $5
	} else if ($1 != "@" && is_ours) {
		lines[n] = lines[n] $0 "\n"
	}
	next
}

{
	around["before"] = around["after"] = ""
	for (i = 1; i <= n; i++)
		if ($0 ~ regex[i]) {
			around[side[i]] = around[side[i]] lines[i]
			found[i]++
		}
	printf "%s%s\n%s", around["before"], $0, around["after"]
}

END {
	for (i = 1; i <= n; i++)
		if (found[i] != times[i]) {
			printf "%s: %d lines match %s, and %s expects %d\n", name,
				found[i], regex[i], ARGV[1], times[i] >"/dev/stderr"
			exit 1
		}
}
