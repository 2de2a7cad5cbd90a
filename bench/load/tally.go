package main

import (
	"slices"
	"sync/atomic"
	"time"
)

// A report has the same keys as that of boardgame/load.js.
type report struct {
	Actions     int     `json:"actions"`
	Games       int     `json:"games"`
	Tables      int     `json:"tables"` // those that moved
	Updates     int     `json:"updates"`
	UpdateBytes int     `json:"update_bytes"`
	WireBytes   int64   `json:"wire_bytes"` // all that was read from the sockets
	P50         float64 `json:"p50_ms"`
	P99         float64 `json:"p99_ms"`
}

var (
	tally     report
	latencies []time.Duration
	moved     = map[*table]struct{}{}
	wireBytes atomic.Int64
)

func takeTally() report {
	taken := tally
	taken.Tables, taken.WireBytes = len(moved), wireBytes.Swap(0)
	if slices.Sort(latencies); len(latencies) > 0 {
		taken.P50 = latencies[len(latencies)/2].Seconds() * 1000
		taken.P99 = latencies[len(latencies)*99/100].Seconds() * 1000
	}
	tally, latencies = report{}, latencies[:0]
	clear(moved)
	return taken
}
