// Package version is the one place that has mcgc's version.
package version

// Release is the version. hack/version.sh reads this line for the image, the archives and the krew manifest,
// and `make generate` puts it into the chart.
const Release = "1.1.0"
