// The items with these ids, or else those selected in Photos.
function chosenPhotos(ids) {
  const photos = Application("Photos");
  const items = ids === null ? photos.selection() : ids.map((id) => photos.mediaItems.byId(id));
  if (!items.length || !items.every((item) => item.exists()))
    refuse(
      "not_found",
      "No photo is selected, or an id is wrong.",
      "Select some in Photos, or give ids from photos_search.",
    );
  return items;
}

function photoProperties() {
  return { id: "id", file_name: "filename", title: "name", date: "date", favorite: "favorite" };
}
