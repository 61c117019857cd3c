# SPDX-License-Identifier: MIT
# Reads callgrind's dumps: for each workload, plain code, the array and benchctr.
BEGIN { printf "\n%-12s  %s  %s  %s\n", "instructions", "array / plain", "benchctr / plain", "benchctr / array" }
sub(/^desc: Trigger: Client Request: /, "") { workload = $0 }
/^totals:/ && workload {
	count[n++ % 3] = $2
	if (n % 3 == 0)
		printf "%-12s  %13.3f  %16.3f  %16.3f\n", workload,
			count[1] / count[0], count[2] / count[0], count[2] / count[1]
	workload = ""
}
