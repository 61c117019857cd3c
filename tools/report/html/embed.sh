#!/bin/bash
# SPDX-License-Identifier: MIT
# embed.sh CHART_JS: puts the page together, and prints it as a C array.
set -euo pipefail
here=$(dirname "$0")

fill_in() {
	while IFS= read -r line; do
		case $line in
		@STYLE@) cat "$here/page.css" ;;
		# Chart.js is under the MIT licence too, but carries only its name.
		@LICENCE@) sed -n '/^Permission/,$p' "$here/../../../COPYING" ;;
		# A browser's debugger would go looking for the source map.
		@CHART_JS@) sed '/^\/\/# sourceMappingURL=/d' "$1" ;;
		@SCRIPTS@)
			cat "$here"/{text,view,filter,table,charts,zoom,time,rates}.js \
				"$here"/{histograms,profile,scopes,runs,page}.js
			;;
		*) printf '%s\n' "$line" ;;
		esac
	done
}

echo 'const unsigned char html_template[] = {'
fill_in "$1" <"$here/page.html" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
echo '0 };'
