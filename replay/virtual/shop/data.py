"""What the shop sells and says. Products and places come from its "server", so they are not translated."""

from typing import NamedTuple


class Product(NamedTuple):
    name: str
    price: int
    category: str
    picture: str

    @property
    def slug(self) -> str:
        return self.name.lower().replace(" ", "-")


class Place(NamedTuple):
    name: str
    picture: str
    colour: str
    at: tuple[float, float]


EMAIL, PASSWORD = "tester@example.com", "open-sesame-42"
LOCATION = "android.permission.ACCESS_FINE_LOCATION"
CATEGORIES = {  # with the colours of their pictures: ground and ink
    "Kitchen": ("#ffe6cf", "#c2570c"),
    "Office": ("#dbe8ff", "#1f56c9"),
    "Home": ("#f3e0ff", "#8331c4"),
    "Garden": ("#d9f4de", "#19793a"),
    "Audio": ("#ffdfe6", "#c21d4c"),
    "Clothing": ("#fdf0bd", "#8f6606"),
    "Outdoors": ("#d2f3f1", "#0c766e"),
    "Travel": ("#e1e6ee", "#3b4a63"),
}
PRODUCTS = (
    Product("Stone Mug", 14, "Kitchen", "mug"),
    Product("Desk Lamp", 39, "Office", "lamp"),
    Product("Canvas Tote", 22, "Clothing", "bag"),
    Product("Potted Fern", 18, "Garden", "plant"),
    Product("Headphones", 89, "Audio", "headphones"),
    Product("Water Bottle", 24, "Outdoors", "bottle"),
    Product("Wall Clock", 45, "Home", "clock"),
    Product("Notebook", 9, "Office", "notebook"),
    Product("Umbrella", 28, "Travel", "umbrella"),
    Product("Soy Candle", 16, "Home", "candle"),
    Product("Film Camera", 120, "Travel", "camera"),
    Product("Sunglasses", 54, "Clothing", "glasses"),
    Product("Teapot", 36, "Kitchen", "teapot"),
    Product("Pencil Set", 7, "Office", "pencil"),
    Product("Wool Blanket", 68, "Home", "blanket"),
    Product("Speaker", 75, "Audio", "speaker"),
    Product("Linen Shirt", 42, "Clothing", "shirt"),
    Product("Trail Tent", 149, "Outdoors", "tent"),
    Product("Salad Bowl", 26, "Kitchen", "bowl"),
    Product("Key Ring", 6, "Travel", "key"),
    Product("Photo Frame", 19, "Home", "frame"),
    Product("Box Kite", 31, "Outdoors", "kite"),
    Product("Garden Stool", 58, "Garden", "stool"),
    Product("Compass", 21, "Outdoors", "compass"),
)
BY_NAME = {product.name: product for product in PRODUCTS}
PLACES = (
    Place("City Park", "tree", "#1c8a44", (0.12, 0.12)),
    Place("Station", "train", "#d2580f", (0.82, 0.2)),
    Place("Museum", "museum", "#8e35cf", (0.14, 0.74)),
    Place("Harbour", "anchor", "#1763d6", (0.66, 0.66)),
)

# Indonesian is written in plain ASCII, which is about all that Pillow's own font has.
INDONESIAN = {
    "Welcome back": "Selamat datang",
    "Good things for every day": "Barang bagus untuk setiap hari",
    "Email": "Alamat surel",
    "Password": "Kata sandi",
    "Sign in": "Masuk",
    "Wrong email or password": "Surel atau kata sandi salah",
    "Continue as guest": "Lanjutkan sebagai tamu",
    "Browse as guest": "Jelajahi sebagai tamu",
    "Shop": "Toko",
    "Navigate up": "Kembali ke atas",
    "Search products": "Cari produk",
    "No products found": "Produk tidak ditemukan",
    "All": "Semua",
    "Kitchen": "Dapur",
    "Office": "Kantor",
    "Home": "Rumah",
    "Garden": "Kebun",
    "Clothing": "Pakaian",
    "Outdoors": "Luar ruang",
    "Travel": "Perjalanan",
    "Add": "Tambah",
    "{} in cart": "{} di troli",
    "Details": "Rincian",
    "Product picture": "Gambar produk",
    "Favourite": "Favorit",
    "Link copied": "Tautan disalin",
    "Zoom {}%": "Perbesar {}%",
    "Made to last, and sent in recycled paper.": "Dibuat awet, dikirim dengan kertas daur ulang.",
    "Add to cart": "Masukkan ke troli",
    "Added to cart": "Sudah masuk troli",
    "Cart": "Troli",
    "Wish list": "Daftar keinginan",
    "Your cart is empty": "Troli Anda kosong",
    "Quantity {}": "Jumlah {}",
    "Reorder": "Ubah urutan",
    "Drag an item here to remove it": "Seret barang ke sini untuk menghapus",
    "Gift wrap": "Bungkus kado",
    "Tip for the packer": "Tip untuk pengemas",
    "Checkout": "Bayar",
    "Pickup point": "Titik ambil",
    "Choose a pin on the map": "Pilih penanda di peta",
    "Choose a pickup point first": "Pilih titik ambil dahulu",
    "Continue": "Lanjutkan",
    "Payment": "Pembayaran",
    "Pickup at {}": "Ambil di {}",
    "Full name": "Nama lengkap",
    "Card number (optional)": "Nomor kartu (opsional)",
    "I accept the terms": "Saya setuju dengan ketentuan",
    "Enter your name and email": "Isi nama dan surel Anda",
    "Accept the terms to go on": "Setujui ketentuan dahulu",
    "Place order": "Buat pesanan",
    "Buy now": "Beli sekarang",
    "Confirm your order": "Konfirmasi pesanan",
    "You will pay ${}.00 at pickup.": "Anda membayar ${}.00 saat mengambil.",
    "Cancel": "Batal",
    "Confirm": "Setuju",
    "Thank you!": "Terima kasih!",
    "Your order is on its way": "Pesanan Anda sedang dikirim",
    "Order number {}": "Nomor pesanan {}",
    "Keep shopping": "Belanja lagi",
    "Spring sale": "Obral musim semi",
    "Everything for the garden is 20% off.": "Semua barang kebun diskon 20%.",
    "Not now": "Nanti saja",
    "Show me": "Lihat",
}
