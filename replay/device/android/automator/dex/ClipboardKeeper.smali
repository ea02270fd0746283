# A program that holds the phone's clip in its memory, prints "kept", and puts the clip back when its input ends.
.class public Lreplay/ClipboardKeeper;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .locals 4

    # v0 = the ClipboardManager, got as uiautomator2's server gets it.
    const/4 v0, 0x1
    invoke-static {v0, v0}, Lcom/genymobile/scrcpy/Workarounds;->apply(ZZ)V
    invoke-static {}, Lcom/wetest/uia2/stub/FakeContext;->get()Lcom/wetest/uia2/stub/FakeContext;
    move-result-object v0
    const-string v1, "clipboard"
    invoke-virtual {v0, v1}, Lcom/wetest/uia2/stub/FakeContext;->getSystemService(Ljava/lang/String;)Ljava/lang/Object;
    move-result-object v0
    check-cast v0, Landroid/content/ClipboardManager;

    # v1 = the clip, or null.
    invoke-virtual {v0}, Landroid/content/ClipboardManager;->getPrimaryClip()Landroid/content/ClipData;
    move-result-object v1
    sget-object v2, Ljava/lang/System;->out:Ljava/io/PrintStream;
    const-string v3, "kept"
    invoke-virtual {v2, v3}, Ljava/io/PrintStream;->println(Ljava/lang/String;)V
    invoke-static {}, Lreplay/ClipboardKeeper;->awaitHangUp()V

    # The test's text goes first, since Android may refuse a clip that points into another app.
    const-string v2, ""
    invoke-static {v2, v2}, Landroid/content/ClipData;->newPlainText(Ljava/lang/CharSequence;Ljava/lang/CharSequence;)Landroid/content/ClipData;
    move-result-object v2
    invoke-static {v0, v2}, Lreplay/ClipboardKeeper;->setWithoutPreview(Landroid/content/ClipboardManager;Landroid/content/ClipData;)V
    if-eqz v1, :done
    invoke-static {v0, v1}, Lreplay/ClipboardKeeper;->setWithoutPreview(Landroid/content/ClipboardManager;Landroid/content/ClipData;)V

    :done
    const/4 v0, 0x0
    invoke-static {v0}, Ljava/lang/System;->exit(I)V
    return-void
.end method

# try { System.in.read(); } catch (IOException hungUp) {}
# Nothing is ever sent. A terminal that has hung up gives either the end of the input or an error.
.method private static awaitHangUp()V
    .locals 1
    sget-object v0, Ljava/lang/System;->in:Ljava/io/InputStream;
    :start
    invoke-virtual {v0}, Ljava/io/InputStream;->read()I
    :end
    .catch Ljava/io/IOException; {:start .. :end} :hung_up
    return-void

    :hung_up
    move-exception v0
    return-void
.end method

# The clip keeps its other extras, such as the mark of a password.
.method private static setWithoutPreview(Landroid/content/ClipboardManager;Landroid/content/ClipData;)V
    .locals 4
    invoke-virtual {p1}, Landroid/content/ClipData;->getDescription()Landroid/content/ClipDescription;
    move-result-object v0
    invoke-virtual {v0}, Landroid/content/ClipDescription;->getExtras()Landroid/os/PersistableBundle;
    move-result-object v1
    if-nez v1, :has_extras
    new-instance v1, Landroid/os/PersistableBundle;
    invoke-direct {v1}, Landroid/os/PersistableBundle;-><init>()V

    :has_extras
    const-string v2, "com.android.systemui.SUPPRESS_CLIPBOARD_OVERLAY"
    const/4 v3, 0x1
    invoke-virtual {v1, v2, v3}, Landroid/os/PersistableBundle;->putBoolean(Ljava/lang/String;Z)V
    invoke-virtual {v0, v1}, Landroid/content/ClipDescription;->setExtras(Landroid/os/PersistableBundle;)V
    invoke-virtual {p0, p1}, Landroid/content/ClipboardManager;->setPrimaryClip(Landroid/content/ClipData;)V
    return-void
.end method
