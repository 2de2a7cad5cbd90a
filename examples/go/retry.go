package main

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const (
	callLimit = 30 * time.Second // also renews a stream, so one that dies in silence costs no more
	pause     = 250 * time.Millisecond
	patience  = 2 * time.Minute
)

// refusal is the host's last word on a call: sending it again would not help.
type refusal struct{ reason, message string }

func (r refusal) Error() string { return r.reason + ": " + r.message }

// refused gives nil for a failure that is worth another try. One with no reason came from the network.
func refused(err error, trailer metadata.MD) error {
	reasons := trailer.Get("facedown-reason")
	if len(reasons) == 0 || status.Code(err) == codes.Unavailable {
		return nil
	}
	return refusal{reasons[0], status.Convert(err).Message()}
}

// retry sends the same request, and so the same request id, until the host answers it.
func retry(ctx context.Context, method string, request, reply any,
	conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	for start := time.Now(); ; time.Sleep(pause) {
		var trailer metadata.MD
		attempt, cancel := context.WithTimeout(ctx, callLimit)
		err := invoke(attempt, method, request, reply, conn, append(options, grpc.Trailer(&trailer))...)
		cancel()
		if err == nil {
			return nil
		}
		if final := refused(err, trailer); final != nil {
			return final
		}
		if time.Since(start) > patience {
			return fmt.Errorf("the host is out of reach: %w", err)
		}
	}
}
