"""A home router's UPnP service, for a network namespace. Its port mappings are real.

usage: router.py INSIDE_ADDRESS OUTSIDE_ADDRESS
"""

import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

INSIDE, OUTSIDE = sys.argv[1:]
SERVICE = "urn:schemas-upnp-org:service:WANIPConnection:1"
ACTIONS = {
    "AddPortMapping": "RemoteHost ExternalPort Protocol InternalPort InternalClient Enabled"
    " PortMappingDescription LeaseDuration",
    "DeletePortMapping": "RemoteHost ExternalPort Protocol",
}
ARGUMENT = "<argument><name>New{}</name><direction>in</direction></argument>"
PAGES = {
    "/": f"<root><device><serviceList><service><serviceType>{SERVICE}</serviceType>"
    "<SCPDURL>/actions</SCPDURL><controlURL>/control</controlURL></service></serviceList></device></root>",
    "/actions": "<scpd><actionList>"
    + "".join(
        f"<action><name>{name}</name><argumentList>{''.join(map(ARGUMENT.format, arguments.split()))}"
        "</argumentList></action>"
        for name, arguments in ACTIONS.items()
    )
    + "</actionList></scpd>",
}


class Handler(BaseHTTPRequestHandler):
    def reply(self, page):
        self.send_response(200)
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page.encode())

    def do_GET(self):
        self.reply(PAGES[self.path])

    def do_POST(self):
        action = self.headers["SOAPAction"].strip('"').split("#")[1]
        given = dict(re.findall(r"<New(\w+)>([^<]*)<", self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if action == "AddPortMapping":
            rule = "-p {Protocol} --dport {ExternalPort} -j DNAT --to {InternalClient}:{InternalPort}".format(**given)
            subprocess.run(["iptables", "-t", "nat", "-A", "PREROUTING", "-d", OUTSIDE, *rule.split()], check=True)
        print(action, given.get("ExternalPort", ""), flush=True)
        self.reply(
            f'<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><u:{action}Response'
            f' xmlns:u="{SERVICE}"><NewExternalIPAddress>{OUTSIDE}</NewExternalIPAddress></u:{action}Response>'
            "</s:Body></s:Envelope>"
        )


web = HTTPServer((INSIDE, 1901), Handler, bind_and_activate=False)
web.socket.bind(web.server_address)
web.server_activate()
threading.Thread(target=web.serve_forever, daemon=True).start()
search = socket.socket(type=socket.SOCK_DGRAM)
search.bind(("", 1900))
group = socket.inet_aton("239.255.255.250") + socket.inet_aton(INSIDE)
search.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)
search.settimeout(60)
print("listening", flush=True)
for _ in range(100):
    _, asker = search.recvfrom(1500)
    print("searched", flush=True)
    search.sendto(f"HTTP/1.1 200 OK\r\nST: {SERVICE}\r\nLOCATION: http://{INSIDE}:1901/\r\n\r\n".encode(), asker)
