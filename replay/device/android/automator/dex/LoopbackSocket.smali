# A server socket that binds to 127.0.0.1, whatever address it is given.
.class public Lreplay/LoopbackSocket;
.super Ljava/net/ServerSocket;

.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/net/ServerSocket;-><init>()V
    return-void
.end method

# super.bind(new InetSocketAddress("127.0.0.1", ((InetSocketAddress) address).getPort()), backlog)
# The form without a backlog calls this one.
.method public bind(Ljava/net/SocketAddress;I)V
    .locals 3
    check-cast p1, Ljava/net/InetSocketAddress;
    invoke-virtual {p1}, Ljava/net/InetSocketAddress;->getPort()I
    move-result v2
    const-string v1, "127.0.0.1"
    new-instance v0, Ljava/net/InetSocketAddress;
    invoke-direct {v0, v1, v2}, Ljava/net/InetSocketAddress;-><init>(Ljava/lang/String;I)V
    invoke-super {p0, v0, p2}, Ljava/net/ServerSocket;->bind(Ljava/net/SocketAddress;I)V
    return-void
.end method
