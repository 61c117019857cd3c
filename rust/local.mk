# The crate is installed as source, for Cargo to build.
cratedir = $(pkgdatadir)
nobase_dist_crate_DATA = \
	%D%/Cargo.lock \
	%D%/Cargo.toml \
	%D%/build.rs \
	%D%/examples/recipe.rs \
	%D%/src/base.rs \
	%D%/src/counter.rs \
	%D%/src/distribution.rs \
	%D%/src/error.rs \
	%D%/src/family.rs \
	%D%/src/layout.rs \
	%D%/src/lib.rs \
	%D%/src/scope.rs \
	%D%/src/stub.rs \
	%D%/src/sys.rs \
	%D%/tests/counts.rs \
	%D%/tests/stubs.rs
