package sandbox

import (
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// uncompressed keeps a server's gzip buffers out of the heap that tests measure.
var uncompressed = &http.Client{Transport: &http.Transport{DisableCompression: true}}

// Fetch returns a page, or "" if it is not served.
func Fetch(url string) string {
	reply, err := uncompressed.Get(url)
	if err != nil {
		return ""
	}
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		return ""
	}
	return string(page)
}

// Metric sums the series of a page whose lines have all the parts, or is -1 if none has.
func Metric(url, name string, parts ...string) float64 {
	sum := -1.0
	for line := range strings.Lines(Fetch(url)) {
		named := strings.HasPrefix(line, name+"{") || strings.HasPrefix(line, name+" ")
		lacksPart := slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
		if !named || lacksPart {
			continue
		}
		lastField := strings.TrimSpace(line[strings.LastIndex(line, " "):])
		value, err := strconv.ParseFloat(lastField, 64)
		if err == nil {
			sum = max(sum, 0) + value
		}
	}
	return sum
}
