dnl benchctr report --format html

AC_ARG_WITH([chart-js], [AS_HELP_STRING([--with-chart-js=FILE],
	[the copy of Chart.js 3 to embed in HTML reports
	 @<:@default: /usr/share/javascript/chart.js/chart.min.js@:>@])])
AS_CASE([$with_chart_js],
	[''|yes], [CHART_JS=/usr/share/javascript/chart.js/chart.min.js],
	[/*], [CHART_JS=$with_chart_js],
	[CHART_JS=$PWD/$with_chart_js])
AC_SUBST([CHART_JS])
AS_CASE([$with_chart_js], [''|no], [], [: "${enable_html=yes}"])

dnl It goes inside a script element, and counts towards the page's 5 MB.
BCTR_PART([html], [HTML], [benchctr report --format html], [
	AS_IF([test "$with_chart_js" = no], [lacks="--without-chart-js was given"],
		[test ! -f "$CHART_JS"],
		[lacks="$CHART_JS is missing (Debian: libjs-chart.js; or use --with-chart-js=FILE)"],
		[! grep -q 'Chart\.js v3\.' "$CHART_JS" ||
			grep -qiE '^(import|export) |</script|<!--' "$CHART_JS"],
		[lacks="$CHART_JS is not chart.js or chart.min.js of Chart.js 3"],
		[test "$(wc -c <"$CHART_JS")" -gt 1000000],
		[lacks="$CHART_JS is larger than 1 MB"])
	AM_COND_IF([JSON_C], [],
		[lacks="${lacks:+$lacks; }json-c is missing (Debian: libjson-c-dev)"])])
