package plain

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"testing"
)

func TestDownloadsGoThroughASOCKS4Proxy(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		asked := make([]byte, 9)
		_, _ = io.ReadFull(conn, asked)
		_, _ = conn.Write([]byte{0, 90, 0, 0, 0, 0, 0, 0})
		_, _ = http.ReadRequest(bufio.NewReader(conn))
		fmt.Fprintf(conn, "HTTP/1.0 200 OK\r\n\r\n%d", asked)
	}()
	client := http.Client{Transport: newTransport(Config{Proxy: &url.URL{Scheme: "socks4", Host: listener.Addr().String()}})}
	response, err := client.Get("http://192.0.2.7:258/robots.txt")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if asked, _ := io.ReadAll(response.Body); string(asked) != "[4 1 1 2 192 0 2 7 0]" {
		t.Errorf("the proxy was asked %s", asked)
	}
}
