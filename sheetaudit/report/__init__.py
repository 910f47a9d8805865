"""The first sheet, or the Local Law 144 pages, as one web page. It copies checked cells and works nothing out."""
