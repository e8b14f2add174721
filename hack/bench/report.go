package main

import (
	"fmt"
	"slices"
	"time"
)

func median(durations []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(durations))
	return sorted[len(sorted)/2]
}

// printSpread prints the median and range of each series, the ratio of the medians, and the range of the rounds'
// own ratios.
func printSpread(floors, measured []time.Duration) {
	ratios := make([]float64, len(floors))
	for round := range floors {
		ratios[round] = measured[round].Seconds() / floors[round].Seconds()
	}
	ratioOfMedians := median(measured).Seconds() / median(floors).Seconds()
	fmt.Printf("floor %s, mcgc %s: %.2f times the floor (%.2f to %.2f by round)\n",
		spread(floors), spread(measured), ratioOfMedians, slices.Min(ratios), slices.Max(ratios))
}

func spread(durations []time.Duration) string {
	return fmt.Sprintf("%.1f s (%.1f to %.1f)",
		median(durations).Seconds(), slices.Min(durations).Seconds(), slices.Max(durations).Seconds())
}
