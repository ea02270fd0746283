# Stands ahead of u2.jar's class of this name, so that the server gets a LoopbackSocket to listen on.
.class public Lfi/iki/elonen/NanoHTTPD$DefaultServerSocketFactory;
.super Ljava/lang/Object;
.implements Lfi/iki/elonen/NanoHTTPD$ServerSocketFactory;

.method public constructor <init>()V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.method public create()Ljava/net/ServerSocket;
    .locals 1
    new-instance v0, Lreplay/LoopbackSocket;
    invoke-direct {v0}, Lreplay/LoopbackSocket;-><init>()V
    return-object v0
.end method
