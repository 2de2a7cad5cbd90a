// Closed-loop load on Facedown's API: tables that play random legal moves.
//
// It prints "ready" once every table is seated. Each line on standard input is then answered with one
// JSON line, the tally since the line before. An empty line starts the play, or lets it go on. The line
// "rest" stops it, and is answered once nothing is under way. It ends with its input.
// A refusal, a missing update or a hidden card in a view ends it with an error.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

const (
	seatCount     = 4
	seatedAtATime = 50
)

var (
	servers     = flag.String("servers", "127.0.0.1:50051", "workers, with commas between")
	mode        = flag.String("mode", "streams", "streams, batched, unary or websocket")
	sockets     = flag.String("sockets", "127.0.0.1:8080", "the workers' HTTP ports, for websocket")
	game        = flag.String("game", "cockroach", "cockroach or cosmic")
	signed      = flag.Bool("signed", false, "seat players, who sign their moves; for cockroach")
	spectators  = flag.Int("spectators", 0, "at each table")
	tableCount  = flag.Int("tables", 100, "open tables")
	active      = flag.Int("active", 0, "the most tables with a move in flight, taken in turn; 0 for all")
	scatter     = flag.Bool("scatter", false, "spread each table's seats over the workers")
	turnSeconds = flag.Uint("turn-seconds", 60, "each table's clock")
	losingCount = flag.Uint("losing-count", 4, "face-up cards of one rank that lose")
	probes      = flag.Bool("probes", false, "let grpc-go size its flow-control windows with pings")
	lifetime    = flag.Duration("lifetime", time.Minute, "give up after this long")
)

// lock guards the tables, the turns and the tally.
var lock sync.Mutex

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	debug.SetGCPercent(800) // spend memory rather than the load's one core
	time.AfterFunc(*lifetime, func() { log.Fatal("the time bound was reached") })

	tables := connect(strings.Split(*servers, ","), strings.Split(*sockets, ","))
	seating := make(chan struct{}, seatedAtATime)
	var seated sync.WaitGroup
	for _, table := range tables {
		seating <- struct{}{}
		seated.Go(func() {
			table.newGame()
			<-seating
		})
	}
	seated.Wait()
	fmt.Println("ready")

	output := json.NewEncoder(os.Stdout)
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		isResting := input.Text() == "rest"
		if isResting {
			lock.Lock()
			turns.isPlaying = false
			lock.Unlock()
			turns.underWay.Wait()
		}
		lock.Lock()
		report := takeTally()
		if !isResting {
			turns.play()
		}
		lock.Unlock()
		check(output.Encode(report))
	}
}
