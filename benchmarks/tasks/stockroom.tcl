# An app with no accessibility tree. Each button adds a line to stockroom.txt, in the folder that is given.
wm withdraw .
toplevel .main -class Stockroom -padx 16 -pady 16
wm title .main Stockroom
wm geometry .main +200+120
wm client .main [info hostname]
foreach name {TkDefaultFont TkTextFont} {font configure $name -size 12}

set items {Envelopes {Paper A3} {Paper A4} Pencils Staples {Toner black} {Toner cyan}}
set quantity 1
set recipient {}
set status Ready

proc record {action} {
    set chosen [.main.items curselection]
    if {$chosen eq {}} {
        set ::status {Choose an item first}
        return
    }
    set line "$action: $::quantity x [lindex $::items $chosen]"
    if {$::recipient ne {}} {append line " for $::recipient"}
    set file [open [file join [lindex $::argv 0] stockroom.txt] a]
    puts $file $line
    close $file
    set ::status $line
}

listbox .main.items -listvariable items -height 7 -exportselection 0
label .main.quantityLabel -text Quantity
entry .main.quantity -textvariable quantity
label .main.recipientLabel -text Recipient
entry .main.recipient -textvariable recipient
button .main.order -text {Place order} -command {record Ordered}
button .main.return -text {Send back} -command {record Returned}
label .main.status -textvariable status -width 44

grid .main.items - -sticky ew -pady 6
grid .main.quantityLabel .main.quantity -sticky w -pady 6
grid .main.recipientLabel .main.recipient -sticky w -pady 6
grid .main.order .main.return -pady 6
grid .main.status -
