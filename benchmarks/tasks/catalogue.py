"""The tasks, with their checks. A solver must not see this file."""

from benchmarks.tasks.apps import STOCKROOM, THUNAR, calc, chromium, featherpad, writer
from benchmarks.tasks.files import FOLDER, Document, Spreadsheet
from benchmarks.tasks.task import Task

_BUDGET = Spreadsheet(
    {
        "Budget": [
            ("Item", "Planned", "Spent"),
            ("Rent", 950, 950),
            ("Food", 400, 372),
            ("Travel", 120, 185),
            ("Phone", 35, 30),
            ("Books", 40, 12),
        ]
    }
)
_PARTS = Spreadsheet(
    {
        "Stock": [
            ("Part", "Shelf", "Count"),
            *((f"P-{n * 37 % 1000:03}", n % 9 + 1, n + 4) for n in range(120)),
        ]
    }
)
_SCORES = Spreadsheet({"Scores": [("Name", "Points"), ("Ada", 12), ("Ben", 31), ("Cleo", 7), ("Dev", 25)]})
_LETTER = Document(
    [
        "Dear Ms Halvorsen,",
        "Thank you for choosing Northwind for your move. A Northwind van comes at nine.",
        "Yours sincerely,",
        "The Northwind team",
    ]
)
_MINUTES = Document(
    ["Garden club minutes", "Seven members met on Tuesday.", "Decisions", "The spring fair is on 12 April."]
)
_BILL = Document(
    [
        "Roof repair at 4 Mill Lane",
        "Our estimate, with reference EST-2207, was 1380 euros.",
        *(f"Day {day}: two roofers replaced tiles and cleared the site." for day in range(1, 41)),
        "The final sum is 1465 euros. Please pay it with reference INV-8841.",
    ]
)
_DOCUMENTS = {
    "Receipts": FOLDER,
    "Recipes": FOLDER,
    "cv-2024.txt": "An old CV",
    "cv-2025.txt": "The current CV",
    "notes.txt": "Call the plumber",
    "scan0042.txt": "A lease",
    "taxi.txt": "Taxi, 23 euros",
}
_CONFIG = "[server]\nhost = example.org\nport = {port}\n\n[backup]\nport = 8080\nkeep = 7"

_WEB = [
    Task(
        "web-delivery",
        "Save these delivery details: Kari Nordmann, Storgata 12, 0155 Oslo, Norway. "
        "She wants express delivery, and no newsletter.",
        (chromium("delivery", "Delivery details"),),
        {
            "request deliver": {
                "name": "Kari Nordmann",
                "street": "Storgata 12",
                "town": "Oslo",
                "postcode": "0155",
                "country": "Norway",
                "speed": "express",
            }
        },
    ),
    Task(
        "web-profile",
        "Update the translator profile: the country is Canada, and the only language is French.",
        (chromium("profile", "Translator profile"),),
        {"request profile": {"country": "Canada", "languages": "French"}},
    ),
    Task(
        "web-shop",
        "Put one glass kettle in the shop's basket. Allow no more cookies than you must.",
        (chromium("shop", "Kitchen shop"),),
        {"request cookies": "necessary", "request add": "Glass kettle"},
    ),
    Task(
        "web-warranty",
        "My radio lacks a part. Make a warranty claim, with the code that the terms give for that.",
        (chromium("warranty", "Warranty terms"),),
        {"request claim": {"code": "W4218"}},
    ),
    Task(
        "web-invoices",
        "Send a reminder for the one overdue invoice of Cedar Dental.",
        (chromium("invoices", "Invoices"),),
        {"request remind": {"invoice": "5183"}},
    ),
    Task(
        "web-account",
        "On the streaming site, go to Billing under Account, and change my plan to be paid yearly.",
        (chromium("account", "Streaming home"),),
        {"request plan": "yearly"},
    ),
    Task(
        "web-service",
        "Log a service on 17 March 2025.",
        (chromium("appointment", "Service log"),),
        {"request service": {"date": "2025-03-17"}},
    ),
    Task(
        "web-application",
        "Send the job application, with {folder}/cv-2025.txt as the CV.",
        (chromium("booking", "Hotel booking"), chromium("application", "Job application")),
        {"request apply": {"cv": "cv-2025.txt"}},
        _DOCUMENTS,
    ),
    Task(
        "web-agenda",
        "In the meeting agenda, move Budget to just before Hiring, and save the order.",
        (chromium("agenda", "Meeting agenda"),),
        {"request agenda": ["Welcome", "Budget", "Hiring", "Roadmap", "Questions"]},
    ),
    Task(
        "web-inbox",
        "In the inbox, star the mail from Ines about the contract.",
        (chromium("inbox", "Inbox"),),
        {"request star": "Signed contract"},
    ),
]

_OFFICE = [
    Task(
        "calc-total",
        "In budget.ods, add a row under the last one: the word Total, and a formula in each of the other two "
        "columns that sums it. Save the file.",
        (calc("budget.ods"),),
        {
            "budget.ods Budget.A7": "Total",
            "budget.ods Budget.B7": "1545 by a formula",
            "budget.ods Budget.C7": "1549 by a formula",
        },
        {"budget.ods": _BUDGET},
    ),
    Task(
        "calc-stock",
        "In parts.ods, lower the count of part P-589 by 6, and save the file.",
        (calc("parts.ods"),),
        {"parts.ods Stock.C99": "95"},
        {"parts.ods": _PARTS},
    ),
    Task(
        "calc-sort",
        "Sort the people in scores.ods by their points, highest first, and save the file.",
        (calc("scores.ods"),),
        {
            f"scores.ods Scores.{column}{row}": value
            for row, person in enumerate([("Ben", "31"), ("Dev", "25"), ("Ada", "12"), ("Cleo", "7")], 2)
            for column, value in zip("AB", person, strict=True)
        },
        {"scores.ods": _SCORES},
    ),
    Task(
        "writer-replace",
        "In letter.odt, change the firm's name from Northwind to Southgate everywhere, and save the file.",
        (writer("letter.odt"),),
        {
            "letter.odt 2": "Thank you for choosing Southgate for your move. A Southgate van comes at nine.",
            "letter.odt 4": "The Southgate team",
        },
        {"letter.odt": _LETTER},
    ),
    Task(
        "writer-minutes",
        'In minutes.odt, give the first line the style Heading 1, and add "The next meeting is in May." as a '
        "new last paragraph. Save the file.",
        (writer("minutes.odt"),),
        {"minutes.odt 1": "Heading 1: Garden club minutes", "minutes.odt 5": "The next meeting is in May."},
        {"minutes.odt": _MINUTES},
    ),
    Task(
        "writer-pdf",
        "Export the open letter as a PDF, to {folder}/halvorsen.pdf.",
        (writer("letter.odt"),),
        {"halvorsen.pdf": "PDF: " + " ".join(_LETTER.paragraphs)},
        {"letter.odt": _LETTER},
    ),
    Task(
        "writer-to-web",
        "Pay the roofer's bill, which is open in Writer, on the bank's payment page.",
        (chromium("payment", "Bank payment"), writer("bill.odt")),
        {"request pay": {"amount": "1465", "reference": "INV-8841"}},
        {"bill.odt": _BILL},
    ),
]

_FILES = [
    Task(
        "files-folder",
        "In the file manager, make a folder named Tax 2025 in Documents.",
        (THUNAR,),
        {"Tax 2025": FOLDER},
        _DOCUMENTS,
    ),
    Task(
        "files-rename",
        "In the file manager, rename scan0042.txt to lease.txt.",
        (THUNAR,),
        {"scan0042.txt": None, "lease.txt": "A lease"},
        _DOCUMENTS,
    ),
    Task(
        "files-move",
        "In the file manager, move taxi.txt into the folder Receipts.",
        (THUNAR,),
        {"taxi.txt": None, "Receipts/taxi.txt": "Taxi, 23 euros"},
        _DOCUMENTS,
    ),
]

_QT = [
    Task(
        "qt-config",
        "In app.ini, which is open in FeatherPad, change the server's port to 9090, and save the file. "
        "The backup's port stays as it is.",
        (featherpad("app.ini"),),
        {"app.ini": _CONFIG.format(port=9090)},
        {"app.ini": _CONFIG.format(port=8080)},
    ),
    Task(
        "qt-copy",
        'Open {folder}/notes.txt in FeatherPad, add "Buy stamps" as a second line, and save the result as '
        "todo.txt in the same folder. Leave notes.txt as it was.",
        (THUNAR,),
        {"todo.txt": "Call the plumber\nBuy stamps"},
        _DOCUMENTS,
        other_apps=("FeatherPad",),
    ),
]

_TK = [
    Task(
        "tk-order",
        "In Stockroom, order 12 of Paper A4.",
        (STOCKROOM,),
        {"stockroom.txt": "Ordered: 12 x Paper A4"},
    ),
    Task(
        "tk-return",
        "In Stockroom, send back 3 of the cyan toner, with Inkwell Ltd as the recipient.",
        (STOCKROOM,),
        {"stockroom.txt": "Returned: 3 x Toner cyan for Inkwell Ltd"},
    ),
]

TASKS = {task.name: task for task in (*_WEB, *_OFFICE, *_FILES, *_QT, *_TK)}
