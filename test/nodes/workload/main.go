// Command workload is what the tests run in Pods, beside mcgc. Without an argument, it only sleeps,
// as a Pod's sandbox must. With a name, it serves on port 8080:
//
//	GET /                 answers with that name
//	GET /ask?address=IP   asks port 80 of that address, on a new connection, and passes on the answer
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// patience is how long a request may take. It is long, so that a busy machine fails none.
const patience = 5 * time.Second

func main() {
	if len(os.Args) < 2 {
		for {
			time.Sleep(time.Hour)
		}
	}
	// A good server goes on answering until the proxies have heard that it is leaving.
	signal.Ignore(syscall.SIGTERM)
	http.HandleFunc("GET /{$}", func(reply http.ResponseWriter, _ *http.Request) { fmt.Fprint(reply, os.Args[1]) })
	http.HandleFunc("GET /ask", ask)
	log.Fatal(http.ListenAndServe(":8080", nil))
}

func ask(reply http.ResponseWriter, request *http.Request) {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{Port: nextPort()}}
	client := http.Client{
		Timeout:   patience,
		Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true},
	}
	answer, err := client.Get("http://" + request.FormValue("address"))
	if err != nil {
		http.Error(reply, err.Error(), http.StatusBadGateway)
		return
	}
	defer answer.Body.Close()
	reply.WriteHeader(answer.StatusCode)
	_, _ = io.Copy(reply, answer.Body) // the test sees an answer that is cut short
}

var connections atomic.Int32

// nextPort gives each connection a source port of its own. The kernel remembers for two minutes where it
// sent a connection that got no answer, and would send another from the same port to the same dead Pod.
func nextPort() int {
	const first, count = 10000, 20000
	return first + int(connections.Add(1))%count
}
